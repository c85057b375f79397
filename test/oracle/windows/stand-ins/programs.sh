#!/bin/sh
# Stand-ins for Windows' programs and the agents'. Each is a link to this file, and changes files in $MACHINE.

state() { cat "$MACHINE/$1" 2>/dev/null; }
set_state() { printf '%s\n' "$2" >"$MACHINE/$1.$$" && mv "$MACHINE/$1.$$" "$MACHINE/$1"; }

# A key of the registry is a folder, with its name in .path and a file for each value.
set_key() {
  folder=registry/$1
  mkdir -p "$MACHINE/$folder" && set_state "$folder/.path" "HKLM:\\SOFTWARE\\$2"
  shift 2
  for each; do set_state "$folder/${each%%=*}" "${each#*=}"; done
}

list_product() {
  key=$1
  shift
  set_key product "Microsoft\\Windows\\CurrentVersion\\Uninstall\\$key" "$@"
}

# The agent's service is in the files `service` and `start-type`, and another's in those with -NAME after them.
start_service() {
  case $(state "service$1") in
  '') echo "[SC] OpenService FAILED 1060" && exit 36 ;;
  Stopped*) ;;
  *) echo "[SC] StartService FAILED 1056" && exit 32 ;;
  esac
  if [ "$(state fault)" = crash ]; then set_state "service$1" "Paused $$"; else set_state "service$1" "Running $$"; fi
}

# begin_install TYPE VERSION. A test can hold the installer here.
begin_install() {
  set_state installer-pid $$
  echo "$1 $2" >>"$MACHINE/installs"
  while [ -e "$MACHINE/pause-$2" ]; do sleep 0.1; done
}

# The value of NAME= among the words.
option() {
  name=$1
  shift
  for each; do case $each in "$name"=*) printf '%s\n' "${each#*=}" ;; esac done
}

# A status has only eight bits here, and cmdlets.ps1 reads 67 as 1603 and 194 as 3010.
msiexec() {
  case " $* " in *" /qn /norestart "*) ;; *) exit 87 ;; esac
  if [ "$1" = /x ]; then
    [ "$2" = "{$(state version)}" ] || exit 69
    remove_msi
    return
  fi
  read -r version fault <"$2"
  [ "$fault" != refuses ] && [ "$(printf '%s\n' "$version" "$(state version)" | sort -V | tail -n 1)" = "$version" ] || exit 67
  [ "$version" != "$(state version)" ] || return 0
  install_msi "$version" "$fault" "$@"
}

if [ "$(state service-name)" = puppet ]; then . "$STAND_INS/puppet.sh"; else . "$STAND_INS/salt.sh"; fi

case ${0##*/} in
powershell.exe)
  while [ "$1" != -Command ]; do shift; done
  exec "$PWSH" -NoProfile -NonInteractive -Command ". '$STAND_INS/cmdlets.ps1'; $2"
  ;;
sc.exe)
  other=-$2
  [ "$2" != "$(state service-name)" ] || other=
  case $1 in
  start) start_service "$other" ;;
  stop) set_state "service$other" Stopped ;;
  config) [ "$3" = start= ] && set_state "start-type$other" "$4" ;;
  esac
  ;;
shutdown.exe)
  echo "$*" >>"$MACHINE/shutdowns"
  case $1,$(state shutdown) in
  /r,denied) echo "Access is denied.(5)" >&2 && exit 5 ;;
  /a,slow) echo "A system shutdown is in progress.(1115)" >&2 && exit 91 ;;
  /a,*) echo "Unable to abort the system shutdown because no shutdown was in progress.(1116)" >&2 && exit 92 ;;
  esac
  ;;
whoami.exe) printf '%s\n' "Mandatory Label S-1-16-$(state integrity)" ;;
icacls.exe) echo "$1" >>"$MACHINE/protected" ;;
taskkill.exe) set_state service Stopped ;;
msiexec.exe) msiexec "$@" ;;
salt-call.exe) salt_call "$@" ;;
puppet.bat) puppet "$@" ;;
python.exe) python "$@" ;;
*) setup_exe "$@" ;;
esac
