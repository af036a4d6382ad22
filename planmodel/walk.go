package planmodel

// Walk visits each instance in and below a module, in no fixed order.
func (m *Module) Walk(visit func(*Instance)) { m.walk(visit) }
