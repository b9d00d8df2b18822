#!/bin/sh
# Runs the real gh with nothing of this machine's: the scratch home aims it at the fake GitHub.
exec env -i HOME="${FAKE_GH_HOME:?}" GH_CONFIG_DIR="$FAKE_GH_HOME" GH_TOKEN="$GH_TOKEN" \
    GH_PROMPT_DISABLED=1 GH_NO_UPDATE_NOTIFIER=1 GH_TELEMETRY=false \
    "$(command -v "${FAKE_GH_PROGRAM:?}")" "$@"
