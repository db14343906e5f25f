# shellcheck shell=bash
# step COMMAND... Runs a command, and prints how long it and the script so far have taken.
step() {
  local start=$SECONDS status=0
  echo "==> $*"
  "$@" || status=$?
  echo "<== $((SECONDS - start)) s, $SECONDS s in all, status $status: $*"
  return $status
}
