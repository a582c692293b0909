package model_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/g3n/engine/math32"

	"github.com/respawn/respawn/scene/model"
	"github.com/respawn/respawn/scene/model/internal/vec"
)

// levelsOf builds the levels and checks what holds for those of any model.
func levelsOf(t *testing.T, m *model.Model) []model.Level {
	t.Helper()
	if raceDetector {
		t.Skip("twenty times slower under the race detector; the tests of cores and of cancelling run the same goroutines")
	}
	levels, err := m.Levels(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	bytes, finer := 0, model.Level{Parts: m.Parts}
	for k, level := range levels {
		data := modelOf(level.Parts...)
		checkSound(t, data)
		if !(level.Error > finer.Error) || data.Triangles() >= modelOf(finer.Parts...).Triangles() {
			t.Fatalf("level %d, of %d triangles and error %v, is no coarser than the one before", k, data.Triangles(), level.Error)
		}
		bytes, finer = bytes+data.Bytes(), level
	}
	if bytes > m.Bytes() {
		t.Errorf("the levels take %d bytes and the mesh %d", bytes, m.Bytes())
	}
	return levels
}

// levelAt returns what the renderer draws where the model's longest side covers so many pixels.
func levelAt(m *model.Model, levels []model.Level, pixels float64) *model.Model {
	for _, level := range slices.Backward(levels) {
		if float64(level.Error)*pixels/longestSide(m) <= 1 {
			return modelOf(level.Parts...)
		}
	}
	return m
}

func longestSide(m *model.Model) float64 {
	b := m.Bounds()
	return float64(max(b.Max.X-b.Min.X, b.Max.Y-b.Min.Y, b.Max.Z-b.Min.Z))
}

func TestLevelsLookLikeTheModelAndSaveTriangles(t *testing.T) {
	mostAtSevenPixels := map[string]int{
		"scan": 30, "machined": 30, "pebbles": 200, "cloth": 20, "fins": 30, "leaves": 250,
		"wires": 1300, "nested": 30, "globe": 40, "lantern": 80, "painted": 40,
	}
	for name, build := range kindsOfMesh() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := build(1)
			levels := levelsOf(t, m)
			if got := levelAt(m, levels, 7).Triangles(); got > mostAtSevenPixels[name] {
				t.Errorf("%d triangles at 7 pixels, want at most %d", got, mostAtSevenPixels[name])
			}
			if got := levelAt(m, levels, 1.4).Triangles(); got > 14 {
				t.Errorf("%d triangles at 1.4 pixels, want about a dozen", got)
			}
			full := photograph(m, m)
			sizes := []int{4, 8, 16, 32}
			if m.Parts[0].Material.Alpha == model.AlphaMask {
				sizes = sizes[2:] // below them it is the mipmaps that cut it out
			}
			for _, pixels := range sizes {
				coverage, difference := likeness(photograph(levelAt(m, levels, float64(pixels)), m), full, pixels)
				if math.Abs(coverage-1) > 0.05 || difference > 0.2 {
					t.Errorf("at %d pixels the coverage is %.3f and the error %.3f", pixels, coverage, difference)
				}
			}
		})
	}
}

// The last mipmap of a leaf is its mean alpha, which is over the cutoff, so a small leaf is its whole card.
func TestASmallCutOutCoversWhatItsMipmapsDo(t *testing.T) {
	m, cards := leaves(1), leaves(1)
	cards.Parts[0].Material.Cutoff = 0
	coverage, _ := likeness(photograph(levelAt(m, levelsOf(t, m), 4), m), photograph(cards, m), 4)
	if math.Abs(coverage-1) > 0.04 {
		t.Errorf("coverage %.3f", coverage)
	}
}

// The judge of the tests above has to fail what is wrong.
func TestAShrunkenOrDarkenedModelIsNotAlike(t *testing.T) {
	m, shrunken, darkened := scan(1), scan(1), scan(1)
	for i := range shrunken.Parts[0].Positions {
		shrunken.Parts[0].Positions[i].MultiplyScalar(0.95)
	}
	darkened.Parts[0].Material.Color.MultiplyScalar(0.75)
	full := photograph(m, m)
	if coverage, _ := likeness(photograph(shrunken, m), full, 8); math.Abs(coverage-0.95*0.95) > 0.01 {
		t.Errorf("the shrunken one has coverage %v", coverage)
	}
	if _, difference := likeness(photograph(darkened, m), full, 8); difference < 0.25 {
		t.Errorf("the darkened one has error %v", difference)
	}
}

// A convex body covers a quarter of its area, on average over all directions.
func TestABallKeepsItsAreaAndStaysWithinItsError(t *testing.T) {
	ball := matte(1, 1, 1)
	addBall(&ball, 32, at(5, -3, 2), 2)
	m := modelOf(ball)
	levels := levelsOf(t, m)
	if len(levels) < 6 {
		t.Fatalf("%d levels", len(levels))
	}
	finer := m.Triangles()
	for _, level := range levels {
		data := modelOf(level.Parts...)
		if ratio := data.Area() / (16 * math.Pi); math.Abs(ratio-1) > 0.05 {
			t.Errorf("%d triangles have %.3f of the area", data.Triangles(), ratio)
		}
		if data.Triangles()*4 < finer {
			t.Errorf("%d triangles follow %d", data.Triangles(), finer)
		}
		finer = data.Triangles()
		p := level.Parts[0]
		if len(level.Parts) != 1 || p.Colors != nil || p.Material != ball.Material {
			t.Errorf("%d triangles have vertex colours or another material, %+v", finer, p.Material)
		}
		for corners := range slices.Chunk(p.Indices, 3) {
			var middle point
			for _, v := range corners {
				middle = middle.Add(vec.Widen(p.Positions[v]).Scale(1.0 / 3))
			}
			if off := math.Abs(middle.Sub(at(5, -3, 2)).Length() - 2); off > 1.5*float64(level.Error) {
				t.Fatalf("one of %d triangles lies %v from the ball, and the error is %v", finer, off, level.Error)
			}
		}
	}
}

func TestNoTriangleCrossesATextureSeam(t *testing.T) {
	m, textured := globe(1), 0
	for _, level := range levelsOf(t, m) {
		p := level.Parts[0]
		if p.UVs == nil {
			continue
		}
		textured++
		wantEqual(t, "material", p.Material, m.Parts[0].Material)
		for corners := range slices.Chunk(p.Indices, 3) {
			a, b, c := p.UVs[corners[0]], p.UVs[corners[1]], p.UVs[corners[2]]
			if offPoles := min(a.Y, b.Y, c.Y) > 0.2 && max(a.Y, b.Y, c.Y) < 0.8; offPoles && max(a.X, b.X, c.X)-min(a.X, b.X, c.X) > 0.4 {
				t.Fatalf("a triangle spans %v, %v and %v", a, b, c)
			}
		}
	}
	if textured < 3 {
		t.Errorf("%d levels have the texture", textured)
	}
}

func TestSmallLevelsDropWhatIsHiddenAndKeepWhatIsTransparent(t *testing.T) {
	m := nested(1)
	small := levelAt(m, levelsOf(t, m), 7)
	if p := small.Parts[0]; len(small.Parts) != 1 || p.Colors != nil || p.Material.Color.G < 0.89 {
		t.Errorf("the nested balls have %d parts, the first of %+v", len(small.Parts), p.Material)
	}

	m = lantern(1)
	small = levelAt(m, levelsOf(t, m), 7)
	if len(small.Parts) != 2 || small.Parts[0].Material.Emissive.R == 0 || small.Parts[1].Material.Alpha != model.AlphaBlend {
		t.Errorf("the lantern has %d parts, the first of %+v", len(small.Parts), small.Parts[0].Material)
	}
}

func TestALittleGlassIsPaintedOnSmallLevels(t *testing.T) {
	body, window := matte(1, 1, 1), matte(0, 0, 1)
	window.Material.Alpha, window.Material.Color.A = model.AlphaBlend, 0.7
	addBall(&body, 20, point{}, 1)
	addPatch(&window, 20, 10, func(u, v float64) point { return onSphere(u, v/2).Scale(1.02) })
	m := modelOf(body, window)
	small := levelAt(m, levelsOf(t, m), 8)
	if len(small.Parts) != 1 || small.Parts[0].Material.Alpha != model.AlphaOpaque {
		t.Fatalf("%d parts, the last of %+v", len(small.Parts), small.Parts[len(small.Parts)-1].Material)
	}
	if coverage, difference := likeness(photograph(small, m), photograph(m, m), 8); math.Abs(coverage-1) > 0.05 || difference > 0.2 {
		t.Errorf("the coverage is %.3f and the error %.3f", coverage, difference)
	}
}

func TestSmallPhysicalLevelsShareVerticesAndKeepASheenToItsCloth(t *testing.T) {
	cushion, apple := matte(0.1, 0.1, 0.1), matte(0.2, 0.9, 0.2)
	cushion.Material.Physical = model.Physical{Enabled: true, Roughness: 1, Sheen: math32.Color{R: 1}, SheenRoughness: 0.5}
	apple.Material.Physical = model.Physical{Enabled: true, Roughness: 0.4}
	addBall(&cushion, 20, point{}, 1)
	addBall(&apple, 20, at(0, 1.5, 0), 0.8)
	m := modelOf(cushion, apple)
	small := levelAt(m, levelsOf(t, m), 12)
	if len(small.Parts) != 2 || small.Triangles() > 80 {
		t.Fatalf("%d parts of %d triangles", len(small.Parts), small.Triangles())
	}
	for _, p := range small.Parts {
		isCushion := modelOf(p).Bounds().Min.Y < -0.5
		if physical := p.Material.Physical; !physical.PerVertex || (physical.Sheen.R > 0) != isCushion {
			t.Errorf("the part within %v is %+v", modelOf(p).Bounds(), physical)
		}
		if 2*len(p.Positions) > len(p.Indices) {
			t.Errorf("%d triangles have %d vertices", len(p.Indices)/3, len(p.Positions))
		}
	}
}

func TestLevelsAreDoubleSidedOnlyWhereBothSidesShow(t *testing.T) {
	ball, sheets := matte(1, 1, 1), fins(1).Parts[0]
	addBall(&ball, 20, at(0, -1.5, 0), 1)
	for corners := range slices.Chunk(ball.Indices[:len(ball.Indices)/2], 3) {
		slices.Reverse(corners) // as the lower half of a mirrored export is
	}
	ball.Material.DoubleSided = true
	m := modelOf(ball, sheets)
	level := levelAt(m, levelsOf(t, m), 32)
	if len(level.Parts) != 2 || level.Parts[0].Material.DoubleSided || !level.Parts[1].Material.DoubleSided {
		t.Fatalf("%d parts, the first of %+v", len(level.Parts), level.Parts[0].Material)
	}
	if coverage, difference := likeness(photograph(level, m), photograph(m, m), 32); math.Abs(coverage-1) > 0.02 || difference > 0.1 {
		t.Errorf("the coverage is %.3f and the error %.3f", coverage, difference)
	}
}

func TestFlatShadedModelsStayFlatShaded(t *testing.T) {
	levels := levelsOf(t, machined(1))
	if len(levels) == 0 {
		t.Fatal("no levels")
	}
	for k, level := range levels {
		p := &level.Parts[0]
		for corners := range slices.Chunk(p.Indices, 3) {
			normal, facing := p.Normals[corners[0]], front(p, corners)
			if p.Normals[corners[1]] != normal || p.Normals[corners[2]] != normal || facing.Dot(&normal) < 0 {
				t.Fatalf("level %d has a triangle that is not flat", k)
			}
		}
	}
}

func TestNormalsThatAreNotTheTrianglesOwnAreKept(t *testing.T) {
	m := fins(1)
	for i := range m.Parts[0].Normals {
		m.Parts[0].Normals[i] = xyz(0, 1, 0)
	}
	for _, normal := range levelsOf(t, m)[0].Parts[0].Normals {
		wantEqual(t, "normal", normal, xyz(0, 1, 0))
	}
}

func TestOnlyShapesOfManyTrianglesHaveLevels(t *testing.T) {
	for _, name := range model.Shapes() {
		m, _ := model.Shape(name)
		wantEqual(t, name+" has levels", len(levelsOf(t, m)) > 0, name != "cube")
	}
}

func TestLevelsAreTheSameOnAnyNumberOfCoresAndLeaveTheModelAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	m := lantern(1)
	one, _ := m.Levels(t.Context(), nil)
	runtime.GOMAXPROCS(5)
	if five, _ := m.Levels(t.Context(), nil); len(one) == 0 || !reflect.DeepEqual(one, five) {
		t.Errorf("%d levels on one core differ from %d on five", len(one), len(five))
	}
	if !reflect.DeepEqual(m, lantern(1)) {
		t.Error("the model changed")
	}
}

func TestLevelsScaleWithTheModel(t *testing.T) {
	want := levelsOf(t, cloth(1))
	for _, scale := range []float32{0x1p-80, 0x1p80} {
		m := cloth(1)
		for i := range m.Parts[0].Positions {
			m.Parts[0].Positions[i].MultiplyScalar(scale)
		}
		got := levelsOf(t, m)
		if !slices.EqualFunc(got, want, func(got, want model.Level) bool {
			return got.Error == want.Error*scale && slices.Equal(got.Parts[0].Indices, want.Parts[0].Indices)
		}) {
			t.Errorf("the levels differ at a scale of %v", scale)
		}
	}
}

func TestUntidyMeshesGetSoundLevelsOrNone(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for name, spoil := range map[string]func(p *model.Part){
		"one point": func(p *model.Part) { clear(p.Positions) },
		"one line": func(p *model.Part) {
			for i := range p.Positions {
				p.Positions[i].Y, p.Positions[i].Z = 0, 0
			}
		},
		"one triangle again and again": func(p *model.Part) { p.Indices = slices.Repeat([]uint32{40, 90, 60}, 500) },
		"every triangle thrice":        func(p *model.Part) { p.Indices = slices.Repeat(p.Indices, 3) },
		"random triangles":             func(p *model.Part) { p.Indices = p.Indices[:300]; fill(p.Indices, r, len(p.Positions)) },
		"an unused vertex far away": func(p *model.Part) {
			p.Positions, p.Normals = append(p.Positions, xyz(1e30, 0, 0)), append(p.Normals, xyz(1, 0, 0))
		},
		"a used vertex far away": func(p *model.Part) { p.Positions[50].X = 1e9 },
		"invisible":              func(p *model.Part) { p.Material.Alpha, p.Material.Color.A = model.AlphaBlend, 0 },
		"huge UVs": func(p *model.Part) {
			p.Material.Texture = model.Texture{Image: globe(1).Parts[0].Material.Texture.Image, WrapV: model.Mirror}
			for _, position := range p.Positions {
				p.UVs = append(p.UVs, uv(position.X*1e30, position.Y*-1e7))
			}
		},
	} {
		p := matte(1, 1, 1)
		addBall(&p, 8, point{}, 1)
		spoil(&p)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			levelsOf(t, modelOf(p))
		})
	}
}

func fill(indices []uint32, r *rand.Rand, vertices int) {
	for i := range indices {
		indices[i] = uint32(r.IntN(vertices))
	}
}

func TestProgressRisesToOne(t *testing.T) {
	var shares []float32
	if _, err := cloth(1).Levels(t.Context(), func(done float32) { shares = append(shares, done) }); err != nil {
		t.Fatal(err)
	}
	if len(shares) < 5 || !slices.IsSorted(shares) || shares[0] <= 0 || shares[len(shares)-1] != 1 {
		t.Errorf("progress %v", shares)
	}
}

// A countdown is a context that ends when it has been asked so many times.
type countdown struct {
	context.Context
	left chan struct{}
}

func (c countdown) Err() error {
	select {
	case <-c.left:
		return nil
	default:
		return context.Canceled
	}
}

func TestABuildCanBeCancelledAtAnyPoint(t *testing.T) {
	t.Parallel()
	m, growth := lantern(1), 1.5
	if raceDetector {
		growth = 8
	}
	for asks := 0; ; asks = 1 + int(float64(asks)*growth) {
		ctx := countdown{t.Context(), make(chan struct{}, asks)}
		for range asks {
			ctx.left <- struct{}{}
		}
		levels, err := m.Levels(ctx, nil)
		if len(ctx.left) > 0 {
			wantEqual(t, "error", err, nil)
			return
		}
		if levels != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("after %d checks: %d levels and error %v", asks, len(levels), err)
		}
	}
}

func BenchmarkLevels(b *testing.B) {
	for _, name := range []string{"scan", "machined", "pebbles", "leaves"} {
		for _, detail := range []int{2, 16} {
			m := kindsOfMesh()[name](detail)
			b.Run(fmt.Sprintf("%s/%d", name, m.Triangles()), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := m.Levels(b.Context(), nil); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*m.Triangles()), "ns/triangle")
			})
		}
	}
}
