import sys

from bench import no_change, peers, wide

SUITES = {"peers": peers, "wide": wide, "no-change": no_change}

for name in sys.argv[1:] or SUITES:
    SUITES[name].run()
