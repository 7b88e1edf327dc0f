from judge.cli.options import json_option as json_option
from judge.cli.options import limit_options as limit_options
from judge.cli.options import plan_options as plan_options
