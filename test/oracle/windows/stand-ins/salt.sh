# Salt's programs and installers. These do what Salt-Minion-Setup.nsi, Product.wxs and CustomAction01.cs do, in their order.

DEFAULT_HOME="$MACHINE/Program Files/Salt Project/Salt"
root="$MACHINE/ProgramData/Salt Project/Salt"
home=$(state registry/salt/install_dir)

# Both uninstallers leave the extras.
remove_program() {
  rm -f "$MACHINE/service" "$MACHINE/version" "$MACHINE/fault"
  [ -z "$home" ] || rm -rf "$home"/salt-* "$home/Scripts" "${home:?}/Lib"
  rm -rf "$MACHINE/registry/product" "$MACHINE/registry/salt"
}

# lay_down TYPE VERSION FAULT. As with `SetOverwrite off`, a file that is there stays.
lay_down() {
  mkdir -p "$home/Scripts" "$home/Lib" "$root/conf"
  [ -e "$home/Lib/minion.py" ] || echo "$2" >"$home/Lib/minion.py"
  begin_install "$1" "$2"
  [ "$3" != broken ] || exit 0
  [ -e "$home/Lib/version.py" ] || echo "$2" >"$home/Lib/version.py"
  for name in salt-call.exe Scripts/python.exe; do ln -sf "$STAND_INS/programs.sh" "$home/$name"; done
  [ -e "$root/conf/minion" ] || echo "# default" >"$root/conf/minion"
  set_state version "$(sort -u "$home"/Lib/* | xargs)" && set_state fault "$3"
}

register() {
  set_key salt 'Salt Project\Salt' "install_dir=$home" "root_dir=$root" "$@"
  set_state start-type auto && set_state service Stopped
  start_service
}

# setup_exe VERSION FAULT WORDS… It cleans only a tree that Windows lists, which takes the key with install_dir too.
setup_exe() {
  [ "$3" = /S ] && [ "$2" != refuses ] || exit 2
  [ ! -e "$MACHINE/registry/product" ] || remove_program
  home=$(state registry/salt/install_dir)
  home=${home:-$(option /install-dir "$@")}
  home=${home:-$DEFAULT_HOME}
  lay_down exe "$1" "$2"
  list_product "Salt Minion" "DisplayName=Salt Minion $1 (Python 3)" "DisplayVersion=$1"
  register
}

# 3006's MSI deletes var and srv, or with REMOVE_CONFIG all, also when it is replaced. 3008's deletes only on request.
remove_msi() {
  doomed=
  case $(state version),$(state registry/salt/REMOVE_CONFIG),$1 in
  3006*,1,* | *,1,) doomed=. ;;
  3006*) doomed="var srv" ;;
  esac
  for name in $doomed; do [ ! -d "$root/$name" ] || find "$root/$name" -mindepth 1 -delete; done
  remove_program
}

# install_msi VERSION FAULT WORDS… MINION_CONFIG implies REMOVE_CONFIG, which the registry hands on.
install_msi() {
  removes=$(state registry/salt/REMOVE_CONFIG)$(option MINION_CONFIG "$@")
  remove_msi replaced
  home=$(option INSTALLDIR "$@")
  home=${home:-$DEFAULT_HOME}
  lay_down msi "$1" "$2"
  list_product "{$1}" "DisplayName=Salt Minion $1" DisplayVersion=30.8.4.0 WindowsInstaller=1
  register ${removes:+REMOVE_CONFIG=1}
}

salt_call() {
  [ "$1" != --version ] || { echo "salt-call.exe $(cat "${0%/*}/Lib/version.py") (Argon)" && return; }
  # An SLS is a shell script here, which runs in the folder of the settings.
  [ "${11}" != state.apply ] || { cd "$root/conf" && exec sh "$MACHINE/file-server/${12}.sls"; }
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

# A real Python, which a test names for each major release.
python() { exec "$(state "python-$(cut -c 1-4 "${0%/*}/../Lib/version.py")")" "$@"; }
