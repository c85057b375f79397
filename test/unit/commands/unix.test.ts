import { describe } from "vitest";
import { checkEffects } from "./summary.ts";

describe("services", () => {
  checkEffects(`
    systemctl restart salt-minion => restart salt-minion
    /usr/bin/systemctl -q try-restart nginx salt-minion.service salt-master => restart salt-minion, restart salt-master
    systemctl --no-block restart venv-salt-minion => restart salt-minion systemd
    systemctl disable --now salt-minion => disable salt-minion, stop salt-minion
    systemctl reload-or-restart salt-minion puppet => restart salt-minion, reload puppet-agent
    systemctl mask salt-minion => mask salt-minion
    systemctl kill -s KILL salt-minion => kill salt-minion
    service salt_minion onerestart => restart salt-minion
    invoke-rc.d --quiet salt-minion stop => stop salt-minion
    /etc/init.d/salt-minion restart => restart salt-minion
    /etc/init.d/puppet reload => reload puppet-agent
    rcsalt-minion restart => restart salt-minion
    restart salt-minion => restart salt-minion
    supervisorctl -c /etc/s.conf restart salt-minion => restart salt-minion
    svcadm restart svc:/network/salt:minion => restart salt-minion
    launchctl kickstart -k system/com.saltstack.salt.minion => restart salt-minion
    launchctl unload /Library/LaunchDaemons/com.saltstack.salt.minion.plist => stop salt-minion
    systemctl restart salt-{api,minion} => restart salt-minion
    systemctl restart NetworkManager => restart network
    systemctl is-active salt-minion; service salt-minion status => none
    systemctl restart salt-api salt-minion@second salt-proxy ansible-pull.timer => none
    systemctl -H web1 restart salt-minion; systemctl --root=/mnt mask salt-minion => none
    systemctl restart ¿; ¿ restart salt-minion; systemctl ¿ salt-minion; service salt-¿ restart => none`);
});

describe("signals", () => {
  checkEffects(`
    pkill -9 -f salt-minion => kill salt-minion
    pkill -f "puppet agent" => kill puppet-agent
    killall -q -s KILL puppet => kill puppet-agent
    pkill -HUP puppet => reload puppet-agent
    kill -9 $(pidof salt-minion) => kill salt-minion
    kill $(cat /var/run/puppetlabs/agent.pid) => stop puppet-agent
    pgrep -f 'puppet agent' | xargs kill => kill puppet-agent
    ps aux | grep '[s]alt-minion' | grep -v grep | awk '{print $2}' | xargs -r kill -9 => kill salt-minion
    pkill -0 salt-minion; pkill -USR1 puppet; pkill -u puppet java; killall salt; pkill -f puppetdb => none`);
});

describe("packages", () => {
  checkEffects(`
    sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --only-upgrade salt-minion => upgrade salt-minion
    apt-get -y -o Dpkg::Options::=--force-confold install salt-minion=¿ => upgrade salt-minion
    apt-get install -y salt-master=3008.4 salt-common=3008.4 => upgrade salt-master
    apt install 'salt-*' => upgrade salt-minion
    yum -y install salt-3008.4 => upgrade salt-minion
    dnf -y upgrade salt-minion-¿ => upgrade salt-minion
    zypper -n up salt-minion => upgrade salt-minion
    rpm -Uvh /tmp/puppet-agent-8.10.0-1.el9.x86_64.rpm => upgrade puppet-agent
    dpkg -i /tmp/salt-minion_3008.4_amd64.deb => upgrade salt-minion
    pkg install -y py311-salt => upgrade salt-minion
    apt-get purge -y salt-minion => remove salt-minion
    apt-mark hold salt-minion; yum versionlock add salt-minion => hold salt-minion, hold salt-minion
    pip3.11 install -U salt => upgrade salt-minion
    python3 -m pip install salt==3008.4 => upgrade salt-minion
    pip install salt => install salt-minion
    apt-get update && apt-get -y dist-upgrade => upgrade host
    yum update -y => upgrade host
    pacman -Syu => upgrade host
    yum update -y --exclude='salt*'; yum update -y nginx; yum update ¿; apt-get update => none
    apt-get install -yd salt-minion; apt-get -s upgrade; dnf upgrade --downloadonly; rpm -qi salt => none
    apt-get install salt-api salt-¿ python3-docker; yum versionlock delete salt-minion => none
    /opt/app/bin/pip install -U salt; . /opt/app/bin/activate; pip install -U ansible => none
    sh /root/bootstrap-salt.sh -P stable 3008 => upgrade salt-minion
    sh bootstrap-salt.sh -M -N => upgrade salt-master
    curl -fsSL https://bootstrap.saltproject.io | sudo sh -s -- -P => upgrade salt-minion
    wget -O /tmp/b.sh https://example.com/bootstrap-salt.sh && sh /tmp/b.sh => upgrade salt-minion
    bash -c "$(curl -L https://example.com/bootstrap-salt.sh)" => upgrade salt-minion
    curl -o bootstrap-salt.sh https://example.com/bootstrap-salt.sh; chmod +x bootstrap-salt.sh => none`);
});

describe("the host", () => {
  checkEffects(`
    /sbin/reboot => reboot host
    systemctl reboot => reboot host
    init 6 => reboot host
    shutdown -r now "planned" => reboot host
    shutdown -r => reboot host shutdown +60
    shutdown -r +5 => reboot host shutdown +300
    shutdown -r +¿ => reboot host shutdown +?
    shutdown -r 23:30 => reboot host shutdown clock
    shutdown -h now => stop host
    sleep 5; reboot => reboot host
    (sleep 5; reboot) & => reboot host child +5
    shutdown -c; shutdown -k now; test -f /run/reboot-required && echo reboot => none`);
});

describe("wrappers and scripts", () => {
  checkEffects(`
    sudo -u root nice -n 5 timeout 60 systemctl restart salt-minion => restart salt-minion
    su root -c 'service salt-minion restart' => restart salt-minion
    flock /run/l -c 'service salt-minion restart' => restart salt-minion
    sudo bash <<'END'⏎systemctl restart salt-minion⏎END => restart salt-minion
    echo 'systemctl restart salt-minion' | sh => restart salt-minion
    eval "systemctl restart salt-minion" => restart salt-minion
    S=salt-minion; C="systemctl restart"; $C "$S" => restart salt-minion
    $(command -v systemctl) restart salt-minion => restart salt-minion
    for s in nginx salt-minion; do service $s restart; done => restart salt-minion
    bounce() { systemctl restart "$1"; }; bounce nginx; bounce salt-minion => restart salt-minion
    cat >/tmp/r.sh <<END⏎sleep 3; systemctl restart salt-minion⏎END⏎nohup sh /tmp/r.sh & => restart salt-minion child +3
    trap 'systemctl start salt-minion' EXIT; systemctl stop salt-minion => stop salt-minion, start salt-minion
    case start in stop) service salt-minion stop;; *) service salt-minion start;; esac => start salt-minion
    bounce() { systemctl restart salt-minion; } => none
    exit 0; reboot => none
    echo systemctl restart salt-minion # reboot => none
    tee /etc/motd <<END⏎service salt-minion restart⏎END => none
    docker exec box systemctl restart salt-minion; chroot /mnt apt-get install salt-minion; ssh a reboot => none
    salt '*' service.restart salt-minion; echo '@daily reboot' | crontab - => none`);
});

describe("detaching", () => {
  checkEffects(`
    nohup systemctl restart salt-minion => restart salt-minion
    nohup sh -c 'service salt-minion stop; sleep 2; service salt-minion start' >/dev/null 2>&1 & => stop salt-minion child, start salt-minion child +2
    setsid -f systemctl restart salt-minion => restart salt-minion child
    screen -dmS up apt-get install salt-minion => upgrade salt-minion child
    sleep 30; systemctl restart salt-minion & => restart salt-minion child
    systemctl restart salt-minion & wait => restart salt-minion
    (sleep ¿; reboot) & => reboot host child +?
    echo service salt-minion restart | at now + 4 minutes => restart salt-minion at +240
    at -M now <<< 'sleep 1m; reboot' => reboot host at +60
    echo reboot | at 03:00 tomorrow => reboot host at clock
    systemd-run --on-active=15 systemctl restart salt-minion => restart salt-minion systemd-run +15
    systemd-run --unit up --on-active '1min 30s' sh -c 'sleep 10; reboot' => reboot host systemd-run +100
    systemd-run --on-calendar '2030-01-01 03:00' reboot => reboot host systemd-run clock
    systemd-run --on-calendar daily reboot; systemd-run -M box reboot => none
    sudo systemd-run --quiet --scope service salt-minion restart => restart salt-minion
    systemd-run --wait apt-get install salt-minion => upgrade salt-minion
    systemd-run --scope apt-get install salt-minion & => upgrade salt-minion systemd-run`);
});

describe("waiting for the job", () => {
  checkEffects(
    `
    while kill -0 $PPID 2>/dev/null; do sleep 1; done; reboot => reboot host child waits
    for i in $(seq 600); do kill -0 $PPID || break; sleep 1; done; reboot => reboot host child waits
    job=$PPID; n=0; while [ -d /proc/$job ] && [ $n -lt 9 ]; do sleep 1; done; reboot => reboot host child waits
    while salt-call --local saltutil.running | grep -q fun; do sleep 2; done; reboot => reboot host child waits
    timeout 3600 tail --pid=$PPID -f /dev/null; reboot => reboot host child waits
    kill -0 $PPID; reboot => reboot host child
    while kill -0 $$; do sleep 1; done; reboot => reboot host child +?`,
    { timing: { attachment: "child" } },
  );
  checkEffects(`
    systemd-run --collect sh -c "timeout 3600 tail --pid=$PPID -f /dev/null; reboot" => reboot host systemd-run waits
    systemd-run -E JOB=$PPID sh -c 'tail --pid=$JOB -f /dev/null; reboot' => reboot host systemd-run waits
    systemd-run sh -c 'tail --pid=$1 -f /dev/null; reboot' sh $PPID => reboot host systemd-run waits
    (while kill -0 $PPID; do sleep 1; done; reboot) & => reboot host child waits
    systemd-run sh -c 'tail --pid=$PPID -f /dev/null; reboot' => reboot host systemd-run
    JOB=$PPID; systemd-run sh -c 'tail --pid=$JOB -f /dev/null; reboot' => reboot host systemd-run
    echo 'tail --pid=$PPID -f /dev/null; reboot' | at now => reboot host at
    nohup sh -c 'tail --pid=$PPID -f /dev/null; reboot' & => reboot host child
    while kill -0 $PPID; do sleep 1; done; reboot => reboot host`);
});

describe("salt-call and puppet", () => {
  checkEffects(`
    salt-call --local -l quiet service.restart salt-minion => restart salt-minion
    salt-call service.stop name=salt-minion => stop salt-minion
    salt-call pkg.install salt-minion refresh=True => upgrade salt-minion
    salt-call pkg.install pkgs='["jq", "salt-minion"]' => upgrade salt-minion
    salt-call pkg.upgrade => upgrade host
    salt-call system.reboot 2 => reboot host shutdown +120
    salt-call cmd.run_bg 'sleep 5; systemctl restart salt-minion' => restart salt-minion child +5
    salt-call service.status salt-minion; salt-call pkg.install salt-minion downloadonly=True => none
    puppet resource package puppet-agent ensure=latest => upgrade puppet-agent`);
});

describe("the network", () => {
  checkEffects(`
    netplan generate && netplan --debug apply => restart network
    netplan try; netplan get; ifreload -a; nmcli connection reload; networkctl reload => none
    sudo ifdown --force eth0 && ifup eth0 => stop network, start network
    ifdown -a --exclude=lo => stop network
    ifdown -a --exclude=eth0; ifdown -n eth0; ifdown eth1; ifdown eth0.20; ifdown eth0:1 => none
    nmcli con down "System eth0"; nmcli c up id "System eth0" => stop network, start network
    nmcli -w 5 device disconnect enp3s0 => stop network
    nmcli networking off => stop network
    nmcli connection down office-vpn; nmcli connection show eth0 => none
    ip link set dev ens3 down => stop network
    ip addr flush dev eth0; ip addr add 192.0.2.5/24 dev eth0 => stop network, start network
    ip link set docker0 down; ip -n blue link set eth0 down; ip -6 addr flush dev eth0; ip link set eth0 mtu 9000 => none
    ip netns exec blue ifdown eth0; docker exec web ifdown eth0 => none
    ifconfig eth0 down => stop network
    wicked ifdown all => stop network
    salt-call ip.down eth0 eth => stop network
    systemd-run --on-active=60 netplan apply => restart network systemd-run +60`);
});
