# Puppet's program and its MSI.

home="$MACHINE/Program Files/Puppet Labs/Puppet"
root="$MACHINE/ProgramData/PuppetLabs/puppet"

# As puppet_agent's install_puppet.ps1 has it: with either service up, files wait for a reboot, and the status is 3010.
is_in_use() { { state service && state service-pxp-agent; } | grep -q Running; }

remove_msi() {
  ! is_in_use || set_state awaits-reboot yes
  rm -rf "$MACHINE/service" "$MACHINE/service-pxp-agent" "$MACHINE/version" "$MACHINE/fault" "$MACHINE/registry/product" "$home"
}

# install_msi VERSION FAULT
install_msi() {
  remove_msi
  begin_install msi "$1"
  mkdir -p "$home/bin" "$root/etc"
  ln -s "$STAND_INS/programs.sh" "$home/bin/puppet.bat"
  echo "server=puppet" >"$root/etc/puppet.conf"
  set_state version "$1" && set_state fault "$2"
  list_product "{$1}" "DisplayName=Puppet Agent (64-bit)" "DisplayVersion=$1" WindowsInstaller=1
  set_state start-type-pxp-agent demand && set_state service-pxp-agent Stopped
  set_state start-type auto && set_state service Stopped
  start_service
  [ "$2" != locked ] && [ -z "$(state awaits-reboot)" ] || exit 194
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
