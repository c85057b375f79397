#!/bin/sh
# Stand-ins for Windows' programs, Salt's and its installers. Each is a link to this file, and changes files in $MACHINE.
# The installers do what Salt's .nsi and .wxs do, in the same order.

state() { cat "$MACHINE/$1" 2>/dev/null; }
set_state() { printf '%s\n' "$2" >"$MACHINE/$1.$$" && mv "$MACHINE/$1.$$" "$MACHINE/$1"; }
home="$MACHINE/Program Files/Salt Project/Salt"
root="$MACHINE/ProgramData/Salt Project/Salt"

start_service() {
  case $(state service) in
  '') echo "[SC] OpenService FAILED 1060" && exit 36 ;;
  Stopped*) ;;
  *) echo "[SC] StartService FAILED 1056" && exit 32 ;;
  esac
  if [ "$(state fault)" = crash ]; then set_state service "Paused $$"; else set_state service "Running $$"; fi
}

remove_program() {
  rm -f "$MACHINE/service" "$MACHINE/version" "$MACHINE/fault"
  rm -rf "$home"
}

# install_program TYPE VERSION FAULT
install_program() {
  echo "$1 $2" >>"$MACHINE/installs"
  set_state installer-pid $$
  while [ -e "$MACHINE/pause-$2" ]; do sleep 0.1; done
  [ "$3" != broken ] || exit 0
  mkdir -p "$home/Scripts" "$root/conf"
  for name in salt-call.exe salt-pip.exe Scripts/python.exe; do ln -s "$STAND_INS/programs.sh" "$home/$name"; done
  [ -e "$root/conf/minion" ] || echo "# default" >"$root/conf/minion"
  set_state version "$2" && set_state fault "$3" && set_state start-type auto
  if [ "$1" = msi ]; then
    key="{$2}" fields="\"DisplayName\": \"Salt Minion $2\", \"DisplayVersion\": \"30.8.4.0\", \"WindowsInstaller\": 1"
  else
    key="Salt Minion" fields="\"DisplayName\": \"Salt Minion $2 (Python 3)\", \"DisplayVersion\": \"$2\""
  fi
  uninstall='HKLM:\\SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\'$key
  set_state registry/product.json "{\"PSPath\": \"$uninstall\", \"PSChildName\": \"$key\", $fields}"
  set_state registry/salt.json '{"PSPath": "HKLM:\\SOFTWARE\\Salt Project\\Salt", '"\"install_dir\": \"$home\", \"root_dir\": \"$root\"}"
  set_state service Stopped
  start_service
}

remove_msi() {
  remove_program
  rm -rf "$MACHINE/registry/product.json" "$MACHINE/registry/salt.json" "${root:?}/var"
  [ -z "$(state remove-config)" ] || rm -rf "$root"
}

msiexec() {
  case " $* " in *" /qn /norestart "*) ;; *) exit 87 ;; esac
  if [ "$1" = /x ]; then
    [ "$2" = "{$(state version)}" ] || exit 69
    remove_msi
    return
  fi
  read -r version fault <"$2"
  # A status has only eight bits here: this is 1603.
  [ "$fault" != refuses ] && [ "$(printf '%s\n' "$version" "$(state version)" | sort -V | tail -n 1)" = "$version" ] || exit 67
  [ "$version" != "$(state version)" ] || return 0
  remove_msi
  install_program msi "$version" "$fault"
}

salt_call() {
  [ "$1" != --version ] || { echo "salt-call.exe $(state version) (Argon)" && return; }
  shift 8
  [ "$1" != --local ] || shift
  file=$MACHINE/file-server/${2#salt://}
  case $1 in
  config.get) answer='"salt"' ;;
  test.ping) [ "$(state fault)" != silent ] && answer=true ;;
  saltutil.is_running) answer="[$(state job)]" ;;
  cp.hash_file) [ -e "$file" ] && answer="{\"hash_type\": \"sha256\", \"hsum\": \"$(sha256sum <"$file" | cut -c 1-64)\"}" ;;
  cp.get_file) cp "$file" "$3" && answer="\"$3\"" ;;
  esac
  echo "{\"local\": ${answer:-\"\"}}"
}

python_version() { case $(state version) in 3006*) echo 3.10 ;; *) echo 3.14 ;; esac }

[ "$(state service-name)" != puppet ] || . "$STAND_INS/puppet.sh"

case ${0##*/} in
powershell.exe)
  while [ "$1" != -Command ]; do shift; done
  exec "$PWSH" -NoProfile -NonInteractive -Command ". '$STAND_INS/cmdlets.ps1'; $2"
  ;;
sc.exe)
  case $1 in
  start) start_service ;;
  stop) set_state service Stopped ;;
  config) [ "$3" = start= ] && set_state start-type "$4" ;;
  esac
  ;;
whoami.exe) printf '%s\n' "Mandatory Label S-1-16-$(state integrity)" ;;
icacls.exe) echo "$1" >>"$MACHINE/protected" ;;
taskkill.exe) set_state service Stopped ;;
msiexec.exe) msiexec "$@" ;;
salt-call.exe) salt_call "$@" ;;
puppet.bat) puppet "$@" ;;
python.exe) echo "Python $(python_version).1" ;;
salt-pip.exe)
  shift
  for each; do mkdir -p "$home/extras-$(python_version)/${each%==*}-${each#*==}.dist-info"; done
  ;;
*)
  # A setup exe, which calls this with its version and its fault. It leaves its entry in the registry until the end.
  [ "$3" = /S ] && [ "$2" != refuses ] || exit 2
  remove_program
  install_program exe "$1" "$2"
  ;;
esac
