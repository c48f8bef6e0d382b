"""Every speed benchmark, one after another: python -m benchmarks [FOLDER]

FOLDER is as for `benchmarks.training`. Each module can also be run alone.
"""

import sys
from pathlib import Path

from benchmarks import dashboard, jobs, large_model, serving, training, upload

training.run([*training.PARTS, "scale"], Path(sys.argv[1]) if sys.argv[1:] else None)
for benchmark in (upload, serving, large_model, jobs, dashboard):
    benchmark.run()
