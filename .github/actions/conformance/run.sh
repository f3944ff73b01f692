#!/usr/bin/env bash
# The step of action.yml, which describes the INPUT_ variables. It exits as `fatconf run` does.
set -euo pipefail

fail() {
    echo "fatconf: $1" >&2
    exit 2
}

[ -n "${INPUT_WHEEL-}" ] || fail "the step needs a wheel"
[ -n "${INPUT_SUBJECT-}${INPUT_EXPORT-}" ] || fail "the step needs a subject, or a folder to export to"

home=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/fatconf.XXXXXX")
python3 -m venv "$home/venv" || fail "cannot make a virtual environment"
"$home/venv/bin/pip" install --quiet --disable-pip-version-check --no-index -- "$INPUT_WHEEL" ||
    fail "cannot install the wheel"

# Only fatconf goes on the path, since the environment's python3 would hide the job's own.
mkdir "$home/bin"
ln -s "$home/venv/bin/fatconf" "$home/bin"
echo "$home/bin" >>"${GITHUB_PATH:-/dev/null}"
PATH=$home/bin:$PATH

if [ -n "${INPUT_EXPORT-}" ]; then
    fatconf corpus export -- "$INPUT_EXPORT"
fi
if [ -n "${INPUT_SUBJECT-}" ]; then
    results=${INPUT_RESULTS:-fatconf-results}
    # With no NUL to stop at, `read` takes every line and then reports the end of its input.
    read -r -d '' -a options <<<"${INPUT_OPTIONS-}" || true
    [ -z "${INPUT_KNOWN_FAILURES-}" ] || options+=("--known-failures=$INPUT_KNOWN_FAILURES")
    fatconf run "--subject=$INPUT_SUBJECT" \
        "--junit=$results/results.xml" "--html=$results/results.html" "${options[@]}"
fi
