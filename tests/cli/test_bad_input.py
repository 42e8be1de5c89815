import gzip
import json
import os
import resource
import subprocess

import pytest
from harness import CLEAN_ENV, REPLACING, command, manifest, metadata, model, ods, refusal, write

CLEAN = json.dumps(manifest(model("a")))
SANITIZED = "ODS_SANITIZED" in os.environ


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.encode("utf-16-be"), "UTF-16"),
        (gzip.compress(CLEAN.encode(), mtime=0), "gzip"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        (b"\n<!DOCTYPE html><title>403</title>", "HTML"),
        (b"[1]", "not a JSON object"),
        (CLEAN[:-9].encode(), "truncated"),
        ((CLEAN + CLEAN).encode(), "expected the end"),
        (CLEAN.replace("select", "s\xe9lect").encode("latin-1"), "not UTF-8"),
        (CLEAN.replace('"alias":', '"alias"').encode(), "expected ':'"),
        (json.dumps({"nodes": {"a": 1}, "metadata": metadata("catalog/v1")}).encode(), "catalog"),
        (json.dumps({"metadata": metadata("manifest/v3"), "nodes": {}}).encode(), "schema v3"),
        (json.dumps({"metadata": metadata("manifest/v12")}).encode(), "`nodes` section"),
        (b'{"docs": ' + b"[" * 100_000, "1000 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_cause(content, cause, tmp_path):
    (tmp_path / "manifest.json").write_bytes(content)
    message = refusal("policies", tmp_path)
    assert cause in message
    assert str(tmp_path / "manifest.json") in message


def test_a_missing_artifact_says_what_to_run(tmp_path):
    assert "dbt parse" in refusal("policies", tmp_path)
    assert "does not exist" in refusal("diff", tmp_path / "base", REPLACING)


def test_a_newer_schema_is_read_with_a_warning(tmp_path):
    file = write(tmp_path / "m.json", {**manifest(model("a")), "metadata": metadata("manifest/v13")})
    assert "v13" in ods("policies", file).stderr
    assert ods("policies", file, "-q").stderr == ""


@pytest.mark.skipif(SANITIZED, reason="sanitizers reserve more address space than the cap")
@pytest.mark.parametrize("start", ['"', "[1", ""])
def test_an_endless_node_is_refused_under_a_memory_cap(start):
    filler = {'"': "x", "[1": ",1", "": " "}[start]
    feed = subprocess.Popen(
        [
            "sh",
            "-c",
            'printf %s "$0"; yes "$1" | tr -d "\\n"',
            '{"nodes": {"model.a.b": {"c": ' + start,
            filler * 500,
        ],
        stdout=subprocess.PIPE,
    )
    with feed:
        message = refusal(
            "policies",
            "-",
            stdin=feed.stdout,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
        )
    assert "limit of 256 MB" in message


def test_a_failed_write_is_never_a_pass():
    read_end, closed_pipe = os.pipe()
    os.close(read_end)
    with open("/dev/full", "w") as full_disk, open(closed_pipe, "w") as pipe:
        for output in (full_disk, pipe):
            done = subprocess.run(
                command("policies", REPLACING, "--check"),
                stdout=output,
                stderr=subprocess.PIPE,
                env=CLEAN_ENV,
            )
            assert (done.returncode, b"standard output" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("polices", "policies"),
        ("policies --frobnicate", "--frobnicate"),
        ("policies -o sarif", "sarif"),
        ("lag --run-every 0", "--run-every"),
        ("audit --max-tolerance soon", "soon"),
        ("audit --explain nothing", "never-reused"),
        ("plan", "--env"),
        ("plan --env a --now yesterday", "yesterday"),
        ("explain", "NODE"),
        ("policies -s state:modified", "'state'"),
    ],
)
def test_bad_usage_is_named(words, cause):
    assert cause in refusal(*words.split(), cwd=REPLACING)
