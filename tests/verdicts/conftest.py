collect_ignore_glob = ["*/*"]  # The folders here hold submissions, not tests.
