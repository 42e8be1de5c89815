import sys

from bench import extremes, history, peers, whole_runs, wide

SUITES = {"peers": peers, "wide": wide, "extremes": extremes, "history": history, "whole-runs": whole_runs}

sizes = [int(word) for word in sys.argv[1:] if word.isdigit()]
for name in [word for word in sys.argv[1:] if not word.isdigit()] or SUITES:
    SUITES[name].run(*(sizes if name in ("history", "whole-runs") else []))
