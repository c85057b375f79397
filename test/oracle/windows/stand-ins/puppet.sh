# What programs.sh does differently on a machine whose agent is Puppet.

home="$MACHINE/Program Files/Puppet Labs/Puppet"
root="$MACHINE/ProgramData/PuppetLabs/puppet"

install_program() {
  echo "$1 $2" >>"$MACHINE/installs"
  set_state installer-pid $$
  while [ -e "$MACHINE/pause-$2" ]; do sleep 0.1; done
  mkdir -p "$home/bin" "$root/etc"
  ln -s "$STAND_INS/programs.sh" "$home/bin/puppet.bat"
  echo "server=puppet" >"$root/etc/puppet.conf"
  set_state version "$2" && set_state fault "$3" && set_state start-type auto
  uninstall='HKLM:\\SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\'"{$2}"
  fields="\"DisplayName\": \"Puppet Agent (64-bit)\", \"DisplayVersion\": \"$2\", \"WindowsInstaller\": 1"
  set_state registry/product.json "{\"PSPath\": \"$uninstall\", \"PSChildName\": \"{$2}\", $fields}"
  set_state service Stopped
  start_service
}

puppet() {
  case $1 in
  --version) state version ;;
  node) [ "$(state fault)" != silent ] && echo '{"environment": "production"}' ;;
  config)
    printf '%s\r\n' "agent_catalog_run_lockfile = $root/state/agent_catalog_run.lock" \
      "agent_disabled_lockfile = $root/state/agent_disabled.lock" "certname = win-1" "config = $root/etc/puppet.conf" \
      "hostcert = $root/etc/ssl/certs/win-1.pem" "hostprivkey = $root/etc/ssl/private_keys/win-1.pem"
    ;;
  esac
}
