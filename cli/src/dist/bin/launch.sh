# shellcheck shell=sh
# What the commands in this folder share. Set $bin to this folder, source this file, then call launch.

# shellcheck source=find-java.sh
. "$bin/find-java.sh"

# The JVM announces the Vector API on standard error, and has no flag against it. This drops that line and passes
# on everything else. A named pipe, unlike a pipeline, lets the JVM replace this shell and so receive its signals.
drop_incubator_notice() {
  pipe_folder=$(mktemp -d 2>/dev/null) || return 0
  if ! mkfifo "$pipe_folder/stderr" 2>/dev/null; then
    rmdir "$pipe_folder"
    return 0
  fi
  (
    # It ends when the JVM does, so that a signal to the whole group cannot cut off the JVM's last words.
    trap '' HUP INT TERM
    exec <"$pipe_folder/stderr"
    rm -r "$pipe_folder"
    while IFS= read -r line; do
      [ "$line" = 'WARNING: Using incubator modules: jdk.incubator.vector' ] || printf '%s\n' "$line"
    done
    printf '%s' "$line"
  ) >&2 &
  exec 2>"$pipe_folder/stderr"
}

# launch MAIN_CLASS [ARGUMENT...]
launch() {
  java_home=$(find_java_home) || exit 1
  # In the C locale the JVM cannot open a file whose name is not ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) export LC_ALL=C.UTF-8 ;;
  esac
  export HIMADA_BENCH_LIB="${HIMADA_BENCH_LIB:-$bin/../../../../bench/target/lib}"
  # An archive of loaded classes shortens the start. The JVM passes over one that was made for other jars or another JDK,
  # but does not start if it is also given an AOT cache.
  case "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
    *Archive* | *AOT*) ;;
    *) [ ! -r "$bin/../classes.jsa" ] || set -- "-XX:SharedArchiveFile=$bin/../classes.jsa" '-Xlog:cds*=off' "$@" ;;
  esac
  drop_incubator_notice
  set -f
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
  exec "$java_home/bin/java" --add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED \
    -XX:MaxRAMPercentage=75 -Djdk.console=java.base ${JAVA_OPTS:-} -cp "$bin/../lib/*" "$@"
}
