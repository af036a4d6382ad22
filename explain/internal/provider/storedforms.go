package provider

// StoredForm is an exception to exact equality: a difference in an attribute that its provider overlooks.
type StoredForm struct {
	TypeRow
	// Paths lead to the attribute, with "/" between steps. A nested block needs no index.
	Paths []string `json:"paths"`
	Form  Form     `json:"form"`
}

// Form names the way in which an attribute is compared.
type Form string

// The forms.
const (
	// Set is a collection whose order means nothing.
	Set Form = "set"
	// Dynamic takes a value of any type, so that nothing is converted: 1 is not "1".
	Dynamic Form = "dynamic"
	// Trigger is only ever compared with its last value. No machine is given it.
	Trigger Form = "trigger"
	// JSON is a document whose layout means nothing.
	JSON Form = "json"
	// IAMPolicy is an AWS policy document.
	IAMPolicy Form = "iam_policy"
	// ContainerDefinitions is the list of containers of an ECS task definition.
	ContainerDefinitions Form = "container_definitions"
	// LinkOrName is a Google resource, given by its URL, its path from "projects/" on, or its name.
	LinkOrName Form = "link_or_name"
	// Location is an Azure region, in which case and spaces mean nothing.
	Location Form = "location"
)

// FormsOf returns the exceptions that hold for some attribute of a resource type.
var FormsOf = tableByType[StoredForm]("storedforms.json")
