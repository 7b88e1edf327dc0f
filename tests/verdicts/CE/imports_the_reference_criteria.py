import runpy

criterion = runpy.run_path("@ANSWERS@")["calc_score"]


def calc_score(label_groups):
    return criterion(label_groups)
