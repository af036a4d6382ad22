// Package planmodel holds what Terraform said: addresses, changes, prior state and the saved plan.
package planmodel

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Plan is one document from `terraform show -json`, or a saved plan that is read directly.
// Values stay undecoded until they are asked for.
type Plan struct {
	Version   Version
	Timestamp string
	// Errored and Incomplete plans may lack changes.
	Errored    bool
	Incomplete bool
	Variables  map[string]cty.Value
	Root       *Module
	// Changes are the instances with any action but no-op, in address order.
	Changes []*Instance
	// Moved are the instances that get another address, whether or not they change.
	Moved []*Instance
	// WithoutActions are the addresses of the changes that do not say what they do. They are not among Changes.
	WithoutActions []string
	// RelevantAttributes is nil in plans that do not record them.
	RelevantAttributes []RelevantAttribute
	// DataWithConditions holds the blocks of data sources that have a precondition or postcondition.
	DataWithConditions map[string]bool
	// Configuration is nil in a plan that has none.
	Configuration *Configuration
	// IsDirect is true for a plan that was read from the saved plan alone. It has no Configuration, and its marks are
	// incomplete: what only a provider's schema calls sensitive may not be Sensitive.
	IsDirect bool
	// Saved is nil until a saved plan is attached.
	Saved *SavedPlan

	layouts layouts
	// Each index is built when it is first asked for.
	blocks map[string][]*Instance
	types  map[ResourceType][]*Instance
	byText map[attributeOfType]map[string][]*Instance
}

// RelevantAttribute is an attribute that some change in the plan refers to. An empty name means any.
type RelevantAttribute struct {
	Resource  string
	Attribute string
}

// Module is one instance of a module.
type Module struct {
	// Address has instance keys and Path has none. Both are empty for the root.
	Address string
	Path    string
	Parent  *Module
	Step    Step

	children  map[Step]*Module
	calls     map[string][]*Module
	resources map[ResourceName][]*Instance
	// keyed holds the instances that have a key.
	keyed map[instanceName]*Instance
	// numbered counts the instances of the whole plan.
	numbered *int
}

type instanceName struct {
	ResourceName
	Key
}

// NewStandIn makes an instance that the plan does not list, to stand for a block whose instances are not known.
func (m *Module) NewStandIn(name ResourceName) *Instance { return m.newInstance(name, Key{}) }

func (m *Module) newInstance(name ResourceName, key Key) *Instance {
	*m.numbered++
	return &Instance{Module: m, Resource: name, Key: key, number: *m.numbered}
}

// Child returns one instance of a module call, or nil if the plan has no resource in it.
func (m *Module) Child(step Step) *Module {
	if m == nil {
		return nil
	}
	return m.children[step]
}

// Children returns the instances of a module call that hold resources, in key order.
func (m *Module) Children(call string) []*Module {
	if m == nil {
		return nil
	}
	return m.calls[call]
}

// Instances returns the instances of a resource in key order, including those to be deleted.
func (m *Module) Instances(name ResourceName) []*Instance {
	if m == nil {
		return nil
	}
	return m.resources[name]
}

// Instance returns one instance of a resource, or nil.
func (m *Module) Instance(name ResourceName, key Key) *Instance {
	switch instances := m.Instances(name); {
	case len(instances) == 0:
		return nil
	case instances[0].Key == key:
		return instances[0]
	}
	return m.keyed[instanceName{name, key}]
}

func (m *Module) ensureChild(step Step) *Module {
	if child := m.children[step]; child != nil {
		return child
	}
	if m.children == nil {
		m.children, m.calls = map[Step]*Module{}, map[string][]*Module{}
	}
	call := "module." + step.Name
	child := &Module{Address: Within(m.Address, call+step.Key.String()), Path: Within(m.Path, call), Parent: m, Step: step, numbered: m.numbered}
	m.children[step] = child
	m.calls[step.Name] = append(m.calls[step.Name], child)
	return child
}

func newPlan() *Plan {
	root := &Module{numbered: new(int)}
	return &Plan{
		Root: root, Variables: map[string]cty.Value{}, DataWithConditions: map[string]bool{}, layouts: layouts{},
	}
}

func (p *Plan) ensureModule(address string) (*Module, error) {
	if address == "" {
		return p.Root, nil
	}
	steps, err := SplitAddress(address)
	if err != nil {
		return nil, err
	}
	calls, rest := CutModules(steps)
	if len(rest) > 0 {
		return nil, fmt.Errorf("%q is not a module's address", address)
	}
	return p.descend(calls)
}

func (p *Plan) descend(calls []Step) (*Module, error) {
	if len(calls) > MaxModuleDepth {
		return nil, fmt.Errorf("modules are nested deeper than the limit of %d", MaxModuleDepth)
	}
	module := p.Root
	for _, call := range calls {
		module = module.ensureChild(call)
	}
	return module, nil
}

func (m *Module) ensureInstance(name ResourceName, key Key) *Instance {
	if instance := m.Instance(name, key); instance != nil {
		return instance
	}
	if m.resources == nil {
		m.resources, m.keyed = map[ResourceName][]*Instance{}, map[instanceName]*Instance{}
	}
	instance := m.newInstance(name, key)
	m.resources[name] = append(m.resources[name], instance)
	if key.Kind != NoKey || len(m.resources[name]) > 1 {
		m.keyed[instanceName{name, key}] = instance
	}
	return instance
}

// ModuleAt returns the module instance that the steps lead to, or nil.
func (p *Plan) ModuleAt(calls []Step) *Module {
	module := p.Root
	for _, call := range calls {
		module = module.Child(call)
	}
	return module
}

// Find returns the instance with the given address, or nil.
func (p *Plan) Find(address string) *Instance {
	calls, name, key, err := SplitInstance(address)
	if err != nil {
		return nil
	}
	return p.ModuleAt(calls).Instance(name, key)
}

// InstancesOf returns every instance of a block, across module instances, in address order.
func (p *Plan) InstancesOf(block string) []*Instance { return p.Blocks()[block] }

// Blocks maps each block's address, which has no keys, to its instances.
func (p *Plan) Blocks() map[string][]*Instance {
	if p.blocks == nil {
		p.blocks = map[string][]*Instance{}
		p.Root.Walk(func(instance *Instance) {
			block := instance.Block()
			p.blocks[block] = append(p.blocks[block], instance)
		})
	}
	return p.blocks
}

// Walk visits each instance in and below a module, in no fixed order.
func (m *Module) Walk(visit func(*Instance)) {
	for _, instances := range m.resources {
		for _, instance := range instances {
			visit(instance)
		}
	}
	for _, children := range m.calls {
		for _, child := range children {
			child.Walk(visit)
		}
	}
}

// sort removes every trace of the order in which the document listed things.
func (m *Module) sort() {
	for _, instances := range m.resources {
		slices.SortFunc(instances, func(a, b *Instance) int { return a.Key.Compare(b.Key) })
	}
	for _, children := range m.calls {
		slices.SortFunc(children, func(a, b *Module) int { return a.Step.Key.Compare(b.Step.Key) })
		for _, child := range children {
			child.sort()
		}
	}
}

func (p *Plan) finish() {
	p.Root.sort()
	p.Root.Walk(func(instance *Instance) {
		if instance.Pending() {
			p.Changes = append(p.Changes, instance)
		}
	})
	slices.SortFunc(p.Changes, CompareInstances)
}
