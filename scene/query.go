package scene

// Querier finds the objects of a pool by where they are.
type Querier interface{}

type queries struct{}

type rays struct{}
