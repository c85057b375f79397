# yaml-language-server: $schema=../../schemas/gates.schema.json
# OpenShift 3 nodes, after Red Hat bug 1463393. Try:
#   belay route --from 3.2.1.29 --to 3.3.1.28 --gates examples/openshift/gates.yaml
products:
  openshift:
    # The bug names no fixed build before 3.2.
    versions: ">=3.2.0"
    steps: minor
    names: [atomic-openshift, origin-node]

gates:
  - id: drain-3.2
    product: openshift
    from: ">=3.2.0 <3.2.1.31"
    action: in-place
    fixedIn: ["3.2.1.31"]
    reason: &drain Draining a node on this build can delete the data in its volumes.

  - id: drain-3.3
    product: openshift
    from: ">=3.3.0 <3.3.1.28"
    action: in-place
    fixedIn: ["3.3.1.28"]
    reason: *drain

  - id: drain-3.4
    product: openshift
    from: ">=3.4.0 <3.4.1.27"
    action: in-place
    fixedIn: ["3.4.1.27"]
    reason: *drain

  - id: drain-3.5
    product: openshift
    from: ">=3.5.0 <3.5.5.18"
    action: in-place
    fixedIn: ["3.5.5.18"]
    reason: *drain

  - id: before-3.6
    product: openshift
    from: "<3.5.5.18"
    to: ">=3.6"
    action: via
    fixedIn: ["3.5.5.18"]
    reason: A node must run a fixed 3.5 before it goes to 3.6.
