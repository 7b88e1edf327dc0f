from judge.cli.options import read_options as read_options
