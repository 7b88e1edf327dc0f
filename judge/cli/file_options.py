from judge.cli.options import DATASET_DEFAULT_HELP as DATASET_DEFAULT_HELP
from judge.cli.options import dataset_option as dataset_option
from judge.cli.options import output_option as output_option
from judge.cli.standard_input import default_dataset as default_dataset
from judge.support.files import write_atomically

write_output = write_atomically
