# shellcheck shell=sh
# Source this file, then call find_java_home.

# Succeeds if $1 is the home of Java $least or later, and has the program $2. Reading "release" saves starting a JVM.
is_java_home() {
  [ -x "$1/bin/$2" ] && [ -r "$1/release" ] || return 1
  java_major=$(sed -n 's/^JAVA_VERSION="\([0-9][0-9]*\).*/\1/p' "$1/release")
  [ "${java_major:-0}" -ge "$least" ]
}

# Prints the home of the java on PATH. It asks the JVM, because that java may be a link or a version manager's shim.
path_java_home() {
  java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p'
}

# Prints the home of a Java 21 or later, or fails with a message. Given a tool, such as javac, it finds a JDK that can build Himada.
find_java_home() (
  program=${1:-java}
  [ "$program" = java ] && least=21 || least=25
  offer() {
    if [ -n "$1" ] && is_java_home "$1" "$program"; then
      printf '%s\n' "$1"
      exit 0
    fi
  }

  offer "${JAVA_HOME:-}"
  if on_path=$(command -v java); then
    on_path=$(readlink -f "$on_path" 2>/dev/null) || on_path=
    case $on_path in
      */bin/java) [ -r "${on_path%/bin/java}/release" ] && on_path=${on_path%/bin/java} || on_path=$(path_java_home) ;;
      *) on_path=$(path_java_home) ;;
    esac
    offer "$on_path"
  fi
  user=${HOME:-}
  for home in \
    /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /usr/local/*jdk* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "$user"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${SDKMAN_DIR:-$user/.sdkman}"/candidates/java/* "$user"/.jdks/* "$user"/.gradle/jdks/* \
    "$user"/.asdf/installs/java/* "$user"/.local/share/mise/installs/java/*; do
    offer "$home"
  done
  echo "himada: JDK $least or later is needed, and none is in JAVA_HOME, on PATH or in the usual folders." \
    "Install one from https://adoptium.net/temurin/releases/?version=25, and point JAVA_HOME at it." >&2
  exit 1
)
