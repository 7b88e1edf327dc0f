# expect: more than 0.5 s
# options: --time-limit 0.5
while True:
    pass
