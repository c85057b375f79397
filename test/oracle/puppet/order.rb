# Reads a JSON list of manifests' texts, and prints for each its notify resources in the order that Puppet gives them.
# The catalogs are compiled and walked. Nothing is applied.
require 'json'
require 'puppet'
require 'tmpdir'

Dir.mktmpdir do |folder|
  Puppet.initialize_settings(%w[confdir codedir vardir].flat_map { |name| ["--#{name}", folder] })
  orders = JSON.parse($stdin.read).map do |text|
    Puppet[:code] = text
    environment = Puppet::Node::Environment.create(:production, [])
    Puppet.override(current_environment: environment, environments: Puppet::Environments::Static.new(environment)) do
      catalog = Puppet::Parser::Compiler.compile(Puppet::Node.new('test', environment: environment)).to_resource
      titles = []
      graph = catalog.filter(&:virtual?).to_ral.relationship_graph(Puppet::Graph::SequentialPrioritizer.new)
      graph.traverse { |resource| titles << resource.title if resource.type == :notify }
      titles
    end
  end
  puts JSON.generate(orders)
end
