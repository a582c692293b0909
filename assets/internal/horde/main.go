// Command horde writes the models and the sprites of examples/horde into a directory.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
	"path/filepath"

	"github.com/qmuntal/gltf"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: horde DIRECTORY")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	for name, doc := range map[string]*gltf.Document{
		"ground.glb": ground(), "basin.glb": basin(), "hills.glb": hills(),
		"tank.glb": tank(), "bolt.glb": bolt(), "rock.glb": rock(), "ring.glb": ring(),
	} {
		if err := gltf.SaveBinary(doc, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name, picture := range map[string]image.Image{"fire.png": fire(), "spark.png": spark(), "numbers.png": numbers()} {
		var file bytes.Buffer
		if err := png.Encode(&file, picture); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
