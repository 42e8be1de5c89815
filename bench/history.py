"""The commands that read a state or a history, and their calls in the library."""

from bench.inputs import BUILD, ODS, in_library, project, record, write_earlier_state
from bench.timing import Job, figure, medians, print_table

DAYS = 90
USUAL_MODELS = 3000
LIBRARY_CALLS = {
    "survey --env prod": "survey_for",
    "plan --env prod": "plan",
    "record": "record",
    "environments": "list_environments",
    "history": "read_history",
    "savings": "find_savings",
    "report -o html": None,
}


def run_with(models: int) -> None:
    with project(models) as folder:
        record(folder)
        state = folder / "state.json"
        simulated_days = DAYS if models <= USUAL_MODELS else 3
        Job(
            [BUILD / "make-history", folder / "manifest.json", state, str(DAYS), str(simulated_days)]
        ).milliseconds()
        size = sum(file.stat().st_size for file in (folder / "state.json.history").iterdir())
        jobs = {
            words: Job([ODS, "state", *words.split(), "--state-file", state], folder)
            for words in LIBRARY_CALLS
        }
        jobs["record"] = record(folder)
        times = medians(jobs, 9)
        peaks = {words: job.peak_megabytes() for words, job in jobs.items()}
        write_earlier_state(folder)
        print_table(
            f"{models:,} models, and {size / 1e6:.0f} MB of history",
            ["", "ms", "peak MB", "ms in the library"],
            (
                [
                    words,
                    figure(times[words]),
                    figure(peaks[words]),
                    figure(in_library(call, folder)) if (call := LIBRARY_CALLS[words]) else "",
                ]
                for words in jobs
            ),
        )


def run(*sizes: int) -> None:
    for models in sizes or (USUAL_MODELS, 10 * USUAL_MODELS):
        run_with(models)
