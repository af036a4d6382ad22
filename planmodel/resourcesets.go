package planmodel

// resourceSets holds the resources of one module instance. It has a map only if they are many.
type resourceSets struct {
	all    []*instanceSet
	byName map[ResourceName]*instanceSet
}

func (r *resourceSets) find(name ResourceName) *instanceSet {
	if r.byName != nil {
		return r.byName[name]
	}
	for _, set := range r.all {
		if set.name == name {
			return set
		}
	}
	return nil
}

func (r *resourceSets) ensure(name ResourceName) *instanceSet {
	const few = 8
	if set := r.find(name); set != nil {
		return set
	}
	added := &instanceSet{name: name}
	r.all = append(r.all, added)
	if len(r.all) > few {
		if r.byName == nil {
			r.byName = map[ResourceName]*instanceSet{}
		}
		for _, set := range r.all[len(r.byName):] {
			r.byName[set.name] = set
		}
	}
	return added
}

// instanceSet has a map only for repeated resources: most have one instance.
type instanceSet struct {
	name    ResourceName
	ordered []*Instance
	byKey   map[Key]*Instance
}

func (s *instanceSet) find(key Key) *Instance {
	if len(s.ordered) > 0 && s.ordered[0].Key == key {
		return s.ordered[0]
	}
	return s.byKey[key]
}

func (s *instanceSet) add(instance *Instance) {
	if len(s.ordered) == 1 {
		s.byKey = map[Key]*Instance{s.ordered[0].Key: s.ordered[0]}
	}
	if s.byKey != nil {
		s.byKey[instance.Key] = instance
	}
	s.ordered = append(s.ordered, instance)
}
