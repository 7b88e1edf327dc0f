import atexit
import threading
import time

threading.Thread(target=time.sleep, args=(60,)).start()
atexit.register(time.sleep, 60)


def calc_score(label_groups):
    return 0
