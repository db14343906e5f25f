# shellcheck shell=sh
# What the launchers at the root share. Set $root to the checkout, source this file, then call build_if_stale.

# shellcheck source=../cli/src/dist/bin/find-java.sh
. "$root/cli/src/dist/bin/find-java.sh"

# is_fresh MODULES OUTPUT_FOLDER... Succeeds if no source is newer than the folders, which each build makes anew.
# Folders count as sources, because a deleted file leaves no other trace.
is_fresh() {
  modules=$1
  shift
  for output; do
    [ -d "$output" ] || return 1
    for source in pom.xml build */pom.xml */src/main */src/dist integrations/*/src/main examples/workloads/src/main; do
      case $modules:$source in cli:bench/* | cli*:examples/* | cli*:integrations/*) continue ;; esac
      [ -z "$(find "$source" -newer "$output" | head -n 1)" ] || return 1
    done
  done
}

# Saves the classes that a small run loads, for the launchers to start from. They do without if this fails.
archive_classes() {
  distribution=cli/target/himada
  [ -x "$distribution/bin/himada" ] || return 0
  rm -f "$distribution/classes.jsa"
  printf '1 2\n3 4\n' >cli/target/sample.txt
  JAVA_OPTS="-XX:ArchiveClassesAtExit=cli/target/classes.jsa -Dhimada.home=cli/target/sample-home -Dhimada.persist=false" \
    "$distribution/bin/himada" run matmul cli/target/sample.txt cli/target/sample.txt >/dev/null 2>&1 </dev/null &&
    mv cli/target/classes.jsa "$distribution/classes.jsa"
  return 0
}

# build_if_stale MODULES OUTPUT_FOLDER... The modules are separated by commas. Exits if the build fails.
# MAVEN_PROFILE names the profile that has them, if they need one.
build_if_stale() {
  (
    cd "$root" || exit 1
    is_fresh "$@" && exit 0
    # Two launchers started together must not both write to target/.
    if command -v flock >/dev/null; then
      exec 9<pom.xml
      flock 9
      is_fresh "$@" && exit 0
    fi
    JAVA_HOME=$(find_java_home javac) || exit 1
    export JAVA_HOME
    if ! command -v mvn >/dev/null; then
      echo "himada: Maven is needed to build this checkout, and mvn is not on PATH." >&2
      exit 1
    fi
    [ -t 2 ] && echo "himada: building..." >&2
    if ! log=$(mvn -B -q -ntp -Dquick -Dmaven.test.skip ${MAVEN_PROFILE:+"-P$MAVEN_PROFILE"} -pl "$1" -am package 2>&1 </dev/null); then
      printf '%s\nhimada: the build failed.\n' "$log" >&2
      exit 1
    fi
    archive_classes
  ) || exit 1
}
