# shellcheck shell=bash
# expect STATUS PATTERN COMMAND...: ends the script unless the command ends so, and prints that.
expect() {
  local output status=0
  output=$("${@:3}" 2>&1 </dev/null) || status=$?
  if ((status == $1)) && grep -q -E -- "$2" <<<"$output"; then
    echo "ok: ${*:3}"
  else
    printf '%s\nFAILED: %s\nwanted status %s and /%s/, got status %s\n' \
      "$output" "${*:3}" "$1" "$2" "$status"
    exit 1
  fi
}
