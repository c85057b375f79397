/** Manifests before and after `belay fix`, by rule. Real Puppet is asked about each result too. */
export const FIX_CASES: Record<string, Record<string, [source: string, fixed: string]>> = {
  "puppet/reload-after-upgrade": {
    "an arrow": [
      `package { 'puppet-agent': ensure => latest }
~> service { 'puppet': restart => 'systemctl reload puppet' } # warning: Package['puppet-agent']
`,
      `package { 'puppet-agent': ensure => latest }
-> service { 'puppet': restart => 'systemctl reload puppet' }
`,
    ],
    "a leftward arrow to a collector": [
      `package { 'openvox-agent': ensure => '8.19.0' }
service { 'agent': name => 'puppet', restart => 'pkill -HUP puppet' } # warning:
Service <| title == 'agent' |> <~ Package['openvox-agent']
`,
      `package { 'openvox-agent': ensure => '8.19.0' }
service { 'agent': name => 'puppet', restart => 'pkill -HUP puppet' }
Service <| title == 'agent' |> <- Package['openvox-agent']
`,
    ],
    "classes whose package and service are parameters": [
      `class install ($package = 'puppet-agent') {
  if $a { package { $package: ensure => latest } } else { package { $package: ensure => '8.1.0' } }
}
class daemon ($service = 'puppet') { service { $service: restart => "systemctl reload \${service}" } } # warning:
include install, daemon
Class['install'] ~> Class['daemon']
`,
      `class install ($package = 'puppet-agent') {
  if $a { package { $package: ensure => latest } } else { package { $package: ensure => '8.1.0' } }
}
class daemon ($service = 'puppet') { service { $service: restart => "systemctl reload \${service}" } }
include install, daemon
Class['install'] -> Class['daemon']
`,
    ],
    subscribe: [
      `package { 'puppet-agent': ensure => latest }
service { 'puppet':
  restart   => 'service puppet reload', # warning:
  subscribe => Package['puppet-agent'],
}
`,
      `package { 'puppet-agent': ensure => latest }
service { 'puppet':
  restart   => 'service puppet reload',
  require   => Package['puppet-agent'],
}
`,
    ],
    "notify beside before": [
      `package { 'puppet-agent':
  ensure => latest,
  notify => Service['puppet'],
  before => File['/etc/motd'],
}
file { '/etc/motd': }
service { 'puppet': restart => '/etc/init.d/puppet reload' } # warning:
`,
      `package { 'puppet-agent':
  ensure => latest,
  before => [File['/etc/motd'], Service['puppet']],
}
file { '/etc/motd': }
service { 'puppet': restart => '/etc/init.d/puppet reload' }
`,
    ],
    "one of several triggers": [
      `package { 'puppet-agent': ensure => latest }
file { '/etc/puppet/puppet.conf': }
service { 'puppet':
  restart   => 'kill -HUP $(cat /run/puppetlabs/agent.pid)', # warning:
  subscribe => [File['/etc/puppet/puppet.conf'], Package['puppet-agent']] # keep it fresh
}
`,
      `package { 'puppet-agent': ensure => latest }
file { '/etc/puppet/puppet.conf': }
service { 'puppet':
  restart   => 'kill -HUP $(cat /run/puppetlabs/agent.pid)',
  subscribe => [File['/etc/puppet/puppet.conf']], # keep it fresh
  require   => Package['puppet-agent']
}
`,
    ],
    "one of several services, each on its line": [
      `package { 'puppet-agent':
\tensure => latest,
\tnotify => [
\t\tService['puppet'],
\t\tService['pxp-agent'],
\t],
}
service { 'pxp-agent': }
service { 'puppet': restart => 'systemctl reload-or-restart puppet.service' } # warning:
`,
      `package { 'puppet-agent':
\tensure => latest,
\tnotify => [
\t\tService['pxp-agent'],
\t],
\tbefore => Service['puppet'],
}
service { 'pxp-agent': }
service { 'puppet': restart => 'systemctl reload-or-restart puppet.service' }
`,
    ],
  },
  "puppet/apply-exit-code": {
    "a command with an interpolated program": [
      `$puppet = '/opt/puppetlabs/bin/puppet'
exec { 'inner':
  command => "\${puppet} apply -e 'include base'", # warning: Exec['inner']
  path    => $facts['path']
}
`,
      `$puppet = '/opt/puppetlabs/bin/puppet'
exec { 'inner':
  command => "\${puppet} apply --detailed-exitcodes -e 'include base'",
  path    => $facts['path'],
  returns => [0, 2]
}
`,
    ],
    "a title that others refer to": [
      `exec { 'puppet apply /srv/a.pp': # warning:
  path => '/usr/bin',
}
notify { 'done': require => Exec['puppet apply /srv/a.pp'] }
`,
      `exec { 'puppet apply /srv/a.pp':
  path    => '/usr/bin',
  command => 'puppet apply --detailed-exitcodes /srv/a.pp',
  returns => [0, 2],
}
notify { 'done': require => Exec['puppet apply /srv/a.pp'] }
`,
    ],
    "a variable, which others may use": [
      `$apply = '/usr/bin/puppet apply /srv/a.pp'
exec { 'inner': command => $apply, returns => 0 } # warning:
`,
      `$apply = '/usr/bin/puppet apply /srv/a.pp'
exec { 'inner': command => "\${apply} --detailed-exitcodes", returns => [0, 2] }
`,
    ],
    "a list of words": [
      `exec { 'inner': command => ['/usr/bin/puppet', 'apply', '/srv/a.pp'] } # warning:
`,
      `exec { 'inner': command => ['/usr/bin/puppet', 'apply', '--detailed-exitcodes', '/srv/a.pp'], returns => [0, 2] }
`,
    ],
    "a command that more follows": [
      `exec { 'inner': command => "puppet apply /srv/\${name}.pp && touch /done" } # warning:
`,
      `exec { 'inner': command => "puppet apply --detailed-exitcodes /srv/\${name}.pp || test \\$? -eq 2 && touch /done" }
`,
    ],
    "a heredoc": [
      `exec { 'inner':
  provider => shell,
  command  => @(SH), # warning:
    cd /srv/apply &&
      puppet apply site.pp
    | SH
}
`,
      `exec { 'inner':
  provider => shell,
  command  => @(SH),
    cd /srv/apply &&
      { puppet apply --detailed-exitcodes site.pp || test $? -eq 2; }
    | SH
}
`,
    ],
  },
};

/** Their fix declares a whole script, so tests look at parts of the result. */
export const UNLOCKED_UPGRADES: Record<string, [source: string, command: string]> = {
  "systemd-run": [
    `class later {
  # Tonight.
  exec { 'queue':
    command => 'systemd-run --on-active=120 /usr/bin/yum -y update puppet-agent', # warning: Exec['queue']
    require => Package['at'],
  }
}
`,
    "'systemd-run --on-active=120 /usr/local/sbin/puppet-hold /usr/bin/yum -y update puppet-agent'",
  ],
  "a shell behind nohup, in a chain": [
    `file { '/etc/wanted': }
~> exec { 'queue': command => "nohup sh -c 'apt-get update; apt-get install -y puppet-agent=\${v}' &" } # warning:
`,
    "'apt-get update; /usr/local/sbin/puppet-hold apt-get install -y puppet-agent=${v}' &",
  ],
  "a script of the run's own": [
    `exec { 'queue': command => 'systemd-run /bin/sh /opt/up.sh now' } # warning:
file { '/opt/up.sh': content => "yum -y update puppet-agent\\nyum -y install openvox-agent\\n" }
`,
    "'systemd-run /usr/local/sbin/puppet-hold /bin/sh /opt/up.sh now'",
  ],
  "at, in the title of a defined type's exec": [
    `define later () {
  exec { 'echo "dnf -y upgrade openvox-agent" | at now + 5 minutes': } # warning:
}
`,
    `command => 'echo "/usr/local/sbin/puppet-hold dnf -y upgrade openvox-agent" | at now + 5 minutes'`,
  ],
};
