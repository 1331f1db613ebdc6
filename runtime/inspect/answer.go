package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

const pageSize = 50

// answer returns what is to be sent as JSON. It shares no memory with a world, so a slow browser holds no lock.
func answer(ctx context.Context, s source, query url.Values) (data any, err error) {
	at := place{remote: query.Get("side") == "remote"}
	if at.tick, err = tickOf(query); err != nil {
		return nil, err
	}
	switch query.Get("get") {
	case "status":
		return s.status(ctx, at)
	case "timing":
		return s.timing(ctx)
	}
	question, ok := questions[query.Get("get")]
	if !ok {
		return nil, refuse(http.StatusNotFound, "there is no %q to get", query.Get("get"))
	}
	err = s.read(ctx, at, func(w *view.World) (err error) {
		data, err = question(w, query)
		return err
	})
	return data, err
}

var questions = map[string]func(*view.World, url.Values) (any, error){
	"entities": func(w *view.World, query url.Values) (any, error) {
		offset, err := count(query, "offset")
		if err != nil {
			return nil, err
		}
		return w.Search(query.Get("search"), offset, pageSize)
	},
	"entity": func(w *view.World, query url.Values) (any, error) {
		e, err := w.ParseEntity(query.Get("id"))
		return w.Entity(e), err
	},
	"values": func(w *view.World, query url.Values) (any, error) {
		offset, err := count(query, "offset")
		if err != nil {
			return nil, err
		}
		return w.Values(query.Get("name"), offset, pageSize)
	},
	"axes": func(w *view.World, _ url.Values) (any, error) { return w.Axes(), nil }, //nolint:unparam // it must fit the map
	"map": func(w *view.World, query url.Values) (any, error) {
		box, err := boxOf(query.Get("box"))
		if err != nil {
			return nil, err
		}
		selected, err := w.ParseEntity(cmp.Or(query.Get("selected"), "0v0"))
		if err != nil {
			return nil, err
		}
		search, x, y := query.Get("search"), query.Get("x"), query.Get("y")
		plot, err := w.Plot(search, x, y, box, selected)
		if err == nil {
			plot.Overlay, err = w.Overlay(search, x, y, box, selected, strings.Split(query.Get("hide"), ","))
		}
		return plot, err
	},
}

// count reads a parameter that is 0 by default.
func count(query url.Values, name string) (int, error) {
	n, err := strconv.ParseUint(cmp.Or(query.Get(name), "0"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%s cannot be %q: give a whole number from 0", name, query.Get(name))
	}
	return int(n), nil
}

func tickOf(query url.Values) (uint64, error) {
	tick, err := strconv.ParseUint(cmp.Or(query.Get("tick"), "0"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("tick cannot be %q: give a whole number from 0", query.Get("tick"))
	}
	return tick, nil
}

func boxOf(text string) (*view.Box, error) {
	if text == "" {
		return nil, nil
	}
	var b view.Box
	if _, err := fmt.Sscanf(text, "%g,%g,%g,%g", &b.Left, &b.Bottom, &b.Right, &b.Top); err != nil {
		return nil, errors.New("give a box as left,bottom,right,top")
	}
	return &b, nil
}
