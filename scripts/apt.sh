# shellcheck shell=bash
# Sourced by the set-up scripts: the only code that changes the system.

have() { command -v "$1" >/dev/null; }

as_root() {
  if [[ $(id -u) == 0 ]]; then
    "$@"
  elif ! have sudo; then
    return 1
  elif [[ -t 0 ]]; then
    sudo "$@"
  else
    sudo -n "$@" # Nobody is there to type a password.
  fi
}

# Refreshes the package lists, once. Fails only without apt or root: one dead source need not stop an install.
apt_refresh() {
  if [[ -z ${apt_state:-} ]]; then
    apt_state=unusable
    if have apt-get && as_root true; then
      apt_state=ready
      as_root apt-get update -qq || true
    fi
  fi
  [[ $apt_state == ready ]]
}

# Installs the named packages, or fails after saying how to get them.
apt_install() {
  echo "Set-up: missing packages: $*" >&2
  if ! have apt-get; then
    echo "Those are Debian's names, and there is no apt-get here. Install their equivalents." >&2
  elif apt_refresh && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-remove \
    --no-install-recommends -o DPkg::Lock::Timeout=120 "$@" >/dev/null; then
    echo "Set-up: installed $*" >&2
    return 0
  else
    echo "Could not install them. This command does, given root:" >&2
    echo "  sudo apt-get update && sudo apt-get install --no-remove --no-install-recommends $*" >&2
  fi
  return 1
}
