"""`timed_run.py DECK COUNT` prints a run's CPU seconds and block entries, in any release."""

import gc
import json
import sys
import time

from gpss2simpy import load

model_class, count = load(sys.argv[1], "world"), int(sys.argv[2])
model_class().run(1)  # so that late imports are not timed
model = model_class()
gc.collect()
began = time.process_time()
results = model.run(count)
seconds = time.process_time() - began
print(json.dumps([seconds, int(results.blocks.entries.sum())]))
