package compare_test

import (
	"context"
	"log"
	"os"
	"time"

	"github.com/respawn/respawn/pool"
	"github.com/respawn/respawn/pool/compare"
)

// This is a whole main function, for a game with no window.
func Example() {
	type bullet struct{ Trail [64]float32 }
	result, err := compare.Run(context.Background(), func(s compare.Setup) (compare.Game, error) {
		bullets, err := pool.New[bullet](pool.Options{Size: 100_000, Lifetime: time.Second})
		if err != nil {
			return compare.Game{}, err
		}
		step := func() error {
			s.Pools.Update(time.Second / 60)
			for range 1000 {
				if _, _, err := bullets.Spawn(); err != nil {
					return err
				}
			}
			return nil
		}
		return compare.Game{Step: step}, s.Pools.Add("bullets", bullets)
	}, compare.Options{})
	if err == nil {
		err = result.WriteText(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}
