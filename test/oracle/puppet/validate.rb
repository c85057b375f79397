# Reads a JSON list of manifests' texts, and prints for each Puppet's complaint, or null.
# It runs the parser and checks behind `puppet parser validate`, without a new Ruby for each text.
require 'json'
require 'puppet'
require 'puppet/pops'

Puppet.initialize_settings
verdicts = JSON.parse($stdin.read.force_encoding('UTF-8')).map do |text|
  Puppet[:tasks] = text.match?(/^plan /)
  Puppet::Pops::Parser::EvaluatingParser.new.parse_string(text)
  nil
rescue StandardError => e
  e.message.scrub
end
puts JSON.generate(verdicts)
