package model_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/respawn/respawn/scene/model"
)

func choose(only, without string, files ...string) (*model.Model, error) {
	list := func(names string) []string { return strings.FieldsFunc(names, func(r rune) bool { return r == '|' }) }
	return model.ReadWith(folder(files...), files[0], model.ReadOptions{Only: list(only), Without: list(without)})
}

// depths tells which triangles a model has, of a file that gives each a z of its own.
func depths(m *model.Model) string {
	var all []float32
	for _, p := range m.Parts {
		for corners := range slices.Chunk(p.Indices, 3) {
			all = append(all, p.Positions[corners[0]].Z)
		}
	}
	slices.Sort(all)
	return strings.Trim(fmt.Sprint(all), "[]")
}

type choice struct{ only, without, want string }

// wantChoices compares the depths of each choice, or the end of its error.
func wantChoices(t *testing.T, choices []choice, files ...string) {
	t.Helper()
	for _, c := range choices {
		m, err := choose(c.only, c.without, files...)
		if err != nil {
			if checkMessage(t, err, files[0]); !strings.Contains(err.Error(), c.want) || c.want[0] <= '9' {
				t.Errorf("%+v: %v", c, err)
			}
		} else if checkSound(t, m); depths(m) != c.want {
			t.Errorf("%+v: got %s", c, depths(m))
		}
	}
}

func armoury() string {
	d := newDocument().triangle().with("meshes", `{"name":"Cape","primitives":[{"attributes":{"POSITION":0}}]}`)
	node := func(name string, z int, more string) {
		d.add("nodes", `{"name":"%s","mesh":0,"translation":[0,0,%d]%s}`, name, z, more)
	}
	node("Body", 1, `,"children":[1,4]`)
	d.add("nodes", `{"children":[2,3]}`)
	node("Épée", 1, "")
	node("Round Shield", 2, "")
	d.add("nodes", `{"name":"socket"}`)
	node("Head", 4, "")
	node("head", 5, "")
	node("Bolt", 6, "")
	node("Bolt", 7, "")
	node("Bolt, large", 8, "")
	node(` *\tStar\n`, 9, "")
	d.add("nodes", `{"mesh":1,"translation":[0,0,10]}`)
	node("", 11, "")
	return d.gltf()
}

func TestNodesAreListedUnderTheirNamedAncestors(t *testing.T) {
	m, err := choose("", "Épée|Bolt", "a.gltf", armoury())
	want := []model.Node{
		{"Body", -1, 3, 2}, {"Épée", 0, 1, 0}, {"Round Shield", 0, 1, 1}, {"socket", 0, 0, 0}, {"Head", -1, 1, 1}, {"head", -1, 1, 1},
		{"Bolt", -1, 1, 0}, {"Bolt", -1, 1, 0}, {"Bolt, large", -1, 1, 1}, {"* Star", -1, 1, 1}, {"Cape", -1, 1, 1},
	}
	if err != nil || !slices.Equal(m.Nodes, want) || len(m.Warnings) > 0 {
		t.Fatalf("%v: %+v", err, m)
	}
	m, _ = choose("", "socket", "a.gltf", armoury())
	wantWarning(t, m, `"socket" has no triangles`)
}

func TestNamesAreFoundAsPeopleTypeThem(t *testing.T) {
	wantChoices(t, []choice{
		{"Body", "", "1 2 3"},
		{"", "Body", "4 5 6 7 8 9 10 11"},
		{"Body", "Round Shield", "1 2"},
		{"Épée", "", "2"},
		{" E\u0301PE\u0301E ", "", "2"},
		{"round\u00a0shield", "", "3"},
		{"Head", "", "4"},
		{"head", "", "5"},
		{"HEAD", "", "4 5"},
		{"Bolt", "", "6 7"},
		{"bolt, large", "", "8"},
		{"Head, cape,|Bolt, large", "", "4 8 10"},
		{"* Star", "", "9"},
		{"bolt*", "*LARGE", "6 7"},
		{"*o*n*", "", "3"},
		{"", "*", "11"},
		{"Epee", "", `no node is named "Epee"; did you mean "Épée"?`},
		{"", "Head,shield", `no node is named "shield"; did you mean "Round Shield"?`},
		{"Bolt, larg", "", `did you mean "Bolt, large"?`},
		{"Head*d", "", "no node is named"},
		{" , ", "", "no node is named"},
		{"socket", "", `no triangles are left: there are none in "socket"`},
		{"Épée", "Body", `no triangles are left of "Épée" without "Body"`},
	}, "a.gltf", armoury())
}

func TestASkinFollowsJointsThatAreLeftOut(t *testing.T) {
	d := skinnedDocument()
	d.arrays["nodes"] = []string{`{"name":"body","mesh":0,"skin":0}`, `{"name":"joint","mesh":0,"translation":[3,0,0]}`}
	m, err := choose("body", "", "a.gltf", d.gltf())
	if err != nil {
		t.Fatal(err)
	}
	wantBounds(t, m, xyz(2, 0, 0), xyz(3, 1, 0))
}

// faces puts a triangle in place of each #, at z = 1, 2 and so on.
func faces(text string) string {
	for z := 1; strings.Contains(text, "#"); z++ {
		text = strings.Replace(text, "#", fmt.Sprintf("v 0 0 %d\nv 1 0 %[1]d\nv 0 1 %[1]d\nf -3 -2 -1", z), 1)
	}
	return strings.ReplaceAll(text, ";", "\r\n")
}

func TestOBJObjectsAndGroupsAreNodes(t *testing.T) {
	file := faces("#;o Car;#;g left wheel;#;g right wheel;#;g;#;o Caf\xe9;#;o Car;g left wheel;#;o Sign;g Sign;#;g unused;")
	want := []model.Node{{"Car", -1, 5, 5}, {"left wheel", 0, 2, 2}, {"right wheel", 0, 1, 1}, {"Café", -1, 1, 1}, {"Sign", -1, 1, 1}}
	if got := readClean(t, "a.obj", file).Nodes; !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
	wantChoices(t, []choice{
		{"car", "", "2 3 4 5 7"},
		{"", "Car", "1 6 8"},
		{"Left Wheel", "", "3 7"},
		{"wheel", "", "3 4 7"},
		{"café", "", "6"},
	}, "a.obj", file)
	wantChoices(t, []choice{
		{"trees", "", "1 2"},
		{"", "moss", "1 2 3 5"},
		{"", "*", `no triangles are left without "*"`},
	}, "a.obj", faces("g trees;o oak;#;o elm;#;g;o rock;#;g moss;#;o pond;#"))
}

func TestAFileWithoutNamesHasNothingToChoose(t *testing.T) {
	none := []choice{{"a", "", "no named nodes"}, {"", "a", "no named nodes"}}
	wantChoices(t, none, "a.obj", faces("#"))
	wantChoices(t, none, "a.gltf", newDocument().triangle().gltf())
	wantChoices(t, none, "a.stl", binarySTL("", 1, 0))
}

func TestAChoiceFromAnOBJIsTheFileWithoutThoseFaces(t *testing.T) {
	const library = "newmtl m0\nKd 1 0 0\nnewmtl m1\nmap_Kd a.png\nnewmtl m2\nmap_Kd missing.png\n"
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		var whole, part strings.Builder
		both := func(format string, args ...any) {
			fmt.Fprintf(&whole, format, args...)
			fmt.Fprintf(&part, format, args...)
		}
		both("mtllib a.mtl\n")
		for k := range 12 {
			object, sides := []string{"kept", "dropped"}[k%2], 3+random.IntN(2)
			both("v %d 0 0\nv %[1]d 1 0\nv %[1]d 1 1\nv %[1]d 0 1\nvt %v 0.5\nvn 1 %v 0\n", k, random.Float32(), random.Float32())
			face := fmt.Sprintf("usemtl m%d\ns %d\nf", random.IntN(2+k%2), random.IntN(2))
			for c := range sides {
				face += fmt.Sprint(" ", c-4, []string{"", "/-1", "//-1", "/-1/-1"}[(k+int(seed))%4])
			}
			if fmt.Fprintf(&whole, "o %s\n%s\n", object, face); object == "kept" {
				fmt.Fprintln(&part, face)
			}
		}
		got, err := choose("", "dropped", "a.obj", whole.String(), "a.mtl", library, "a.png", redOverBlue())
		if err != nil {
			t.Fatal(err)
		}
		want := read(t, "a.obj", part.String(), "a.mtl", library, "a.png", redOverBlue())
		byColor := func(a, b model.Part) int { return int(a.Material.Color.G - b.Material.Color.G) }
		slices.SortStableFunc(got.Parts, byColor)
		slices.SortStableFunc(want.Parts, byColor)
		if !reflect.DeepEqual(got.Parts, want.Parts) || !slices.Equal(got.Warnings, want.Warnings) {
			t.Fatalf("seed %d:\n%+v\n%+v", seed, got, want)
		}
	}
}

// FuzzChoice demands that a name divides a file's triangles between taking it and leaving it out.
func FuzzChoice(f *testing.F) {
	f.Add(faces("#;o a;#;g b c;#;o d,e;#;g;#"), "c")
	f.Add(faces("g a;o b;#;#;o É;#;f 1/1 2/1 3/1 4/1;vt 0 0"), "*é, b")
	f.Fuzz(func(t *testing.T, obj, name string) {
		whole, err := model.Read(folder("a.obj", obj), "a.obj")
		if err != nil {
			return
		}
		triangles := 0
		for _, opts := range []model.ReadOptions{{Only: []string{name}}, {Without: []string{name}}} {
			if m, err := model.ReadWith(folder("a.obj", obj), "a.obj", opts); err == nil {
				checkSound(t, m)
				triangles += m.Triangles()
			} else if !strings.Contains(err.Error(), "no triangles are left") {
				return
			}
		}
		wantEqual(t, "triangles", triangles, whole.Triangles())
	})
}
