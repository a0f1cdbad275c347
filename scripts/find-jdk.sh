# shellcheck shell=sh disable=SC2034
# To be sourced. Sets jdk to the home of a JDK 25 or newer and jdk_build to its exact version, or exits.

# Reads the release file, since starting each candidate would be slow.
is_jdk() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  major='' jdk_build=''
  while IFS='=' read -r key value; do
    value=${value#\"}
    value=${value%\"}
    case $key in
      JAVA_VERSION) major=${value%%[!0-9]*} ;;
      JAVA_RUNTIME_VERSION) jdk_build=$value ;;
    esac
  done <"$1/release"
  [ "$major" -ge 25 ] 2>/dev/null
}

find_jdk() {
  for jdk in "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    is_jdk "$jdk" && return 0
  done
  jdk=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
  is_jdk "$jdk"
}

find_jdk || {
  echo "porthole: no JDK 25 or newer was found. Install one (openjdk-25-jdk on Debian and Ubuntu," \
    "brew install openjdk on macOS, or Temurin 25), or point JAVA_HOME at it." >&2
  exit 1
}
