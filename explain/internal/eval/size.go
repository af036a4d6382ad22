package eval

import (
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"tfexplain/planmodel"
	"tfexplain/planmodel/config"
)

// checkSize refuses a value that is too large to work with.
func checkSize(value Value) error {
	switch {
	case value.size <= maxSize:
		return nil
	case config.IsHugeNumber(value.Data):
		return errHugeNumber
	}
	return errTooLarge
}

// sizeOf returns a value's size in steps, and whether all of it is known.
// It stops early, since a small value in memory can be a huge one when it is written out.
func sizeOf(data cty.Value) (size int, isWhollyKnown bool) {
	var s sizer
	s.add(data, 0)
	return s.size, !s.hasUnknown && s.size <= maxSize
}

type sizer struct {
	size       int
	hasUnknown bool
}

func (s *sizer) add(data cty.Value, depth int) {
	const maxDepth = 1000
	s.size++
	switch {
	case !data.IsKnown():
		s.hasUnknown = true
	case data.IsNull():
	case data.Type() == cty.String:
		s.size += len(data.AsString()) / bytesPerStep
	case depth > maxDepth || config.IsHugeNumber(data):
		s.size += maxSize
	case data.Type().IsObjectType():
		// This spares the sorting of names that Elements does.
		for name := range data.Type().AttributeTypes() {
			if s.size <= maxSize {
				s.add(data.GetAttr(name), depth+1)
			}
		}
	case planmodel.IsSequence(data) || planmodel.IsMapping(data):
		for elements := data.ElementIterator(); s.size <= maxSize && elements.Next(); {
			_, element := elements.Element()
			s.add(element, depth+1)
		}
	}
}

var hugeExponent = regexp.MustCompile(`^[-+]?[\d.]+[eEpP][-+]?\d{4,}$|^[-+]?[\d.]{999}`)

// mayBeHugeNumber is true for a string that would take long to work with as a number.
func mayBeHugeNumber(data cty.Value) bool {
	text, _ := stringOf(data)
	return text != "" && text[0] <= '9' && hugeExponent.MatchString(text)
}

func holdsHugeNumberText(data cty.Value) bool {
	for _, part := range cty.DeepValues(data) {
		if mayBeHugeNumber(part) {
			return true
		}
	}
	return false
}
