package planmodel

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge refuses input past MaxInputBytes.
var ErrTooLarge = fmt.Errorf("the input is larger than the limit of %d GiB", MaxInputBytes>>30)

// stream is decoded text that can take back what a JSON decoder read ahead.
type stream struct {
	text     *bufio.Reader
	returned [][]byte
	total    int64
	// err is the first failure to read, which ends all parsing.
	err error
}

func newStream(r io.Reader) *stream {
	text := bufio.NewReaderSize(r, 64<<10)
	// Decoding copies the text twice more, so it is kept for what may start with a byte order mark.
	start, err := text.Peek(1)
	if err == nil && start[0] >= 0xef {
		text = bufio.NewReader(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return &stream{text: text, err: err}
}

func (s *stream) Read(p []byte) (int, error) {
	if last := len(s.returned) - 1; last >= 0 {
		n := copy(p, s.returned[last])
		s.returned[last] = s.returned[last][n:]
		if len(s.returned[last]) == 0 {
			s.returned = s.returned[:last]
		}
		return n, nil
	}
	if s.total > MaxInputBytes {
		s.err = ErrTooLarge
		return 0, s.err
	}
	n, err := s.text.Read(p)
	s.total += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

func (s *stream) giveBack(text []byte) {
	if len(text) > 0 {
		s.returned = append(s.returned, text)
	}
}

// readThrough passes text to visit, in pieces, up to and including the first of the given bytes.
// It returns that byte, or 0 at the end of the input.
func (s *stream) readThrough(stops string, visit func([]byte)) byte {
	var buffer [512]byte
	for {
		n, err := s.Read(buffer[:])
		if at := bytes.IndexAny(buffer[:n], stops); at >= 0 {
			visit(buffer[:at+1])
			s.giveBack(buffer[at+1 : n])
			return buffer[at]
		}
		visit(buffer[:n])
		if err != nil {
			return 0
		}
	}
}
