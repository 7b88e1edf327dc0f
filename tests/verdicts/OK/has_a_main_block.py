if __name__ == "__main__":
    raise SystemExit("only for trying it out by hand")


def calc_score(label_groups):
    return 0
