// Command values pools plain Go values: messages that fade and are reused. It needs no cgo.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/respawn/respawn/pool"
)

type message struct {
	number int
	faded  float32
}

func main() {
	messages, err := pool.New[message](pool.Options{Size: 3, WhenEmpty: pool.RecycleOldest})
	if err != nil {
		log.Fatal(err)
	}
	fade := func(_ pool.Handle, m *message, dt float32) bool {
		m.faded += dt / 4
		return m.faded < 1
	}

	for number := range 5 {
		h, m, err := messages.Spawn() // m is zero, however it was used before
		if err != nil {
			log.Fatal(err)
		}
		m.number = number
		_ = messages.Every(h, fade) // cancelled when this message is recycled
		messages.Update(time.Second)
	}

	for _, m := range messages.All() {
		fmt.Printf("message %d: %.0f%% faded\n", m.number, 100*m.faded)
	}
	stats := messages.Stats()
	fmt.Printf("%d spawned, %d built\n", stats.Spawned, stats.Created)
}
