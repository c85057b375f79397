class profile::agent {
  package { 'puppet-agent':
    ensure => latest,
  }
}
