package eval

import (
	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// member evaluates an attribute of a body, or its blocks of one type as a tuple. Dynamic blocks are expanded.
func (f frame) member(body *config.Body, name string) (Value, error) {
	if expr := body.Attributes[name]; expr != nil {
		return f.expr(expr)
	}
	if !body.Has(name) {
		return derive(planmodel.Null), nil
	}
	var blocks []Value
	var shapes []*Origin
	for _, block := range body.Blocks[name] {
		frames := []frame{f}
		if block.ForEach != nil {
			collection, err := f.expr(block.ForEach)
			if err != nil {
				return Value{}, err
			}
			if !isIterable(collection) {
				return blocked(collection, func() Value { return f.mention(body.ReferencesOf(name)) }), nil
			}
			if frames, err = iteratorFrames(block.Iterator, collection, f); err != nil {
				return Value{}, err
			}
			shapes = append(shapes, collection.shapeOrigin())
		}
		for _, inner := range frames {
			object, err := inner.body(block.Body)
			if err != nil {
				return Value{}, err
			}
			blocks = append(blocks, object)
		}
	}
	return Tuple(blocks).dependingOn(join(shapes...)), nil
}

func iteratorFrames(iterator string, collection Value, f frame) ([]frame, error) {
	entries, err := collection.entries()
	frames := make([]frame, len(entries))
	for n, entry := range entries {
		frames[n] = f.bind(iterator, nil, Object(map[string]Value{"key": entry.key, "value": entry.value}))
	}
	return frames, err
}

func (f frame) body(body *config.Body) (Value, error) {
	members := map[string]Value{}
	for _, name := range body.Names() {
		member, err := f.member(body, name)
		if err != nil {
			return Value{}, err
		}
		members[name] = member
	}
	return Object(members), f.spend(1)
}
