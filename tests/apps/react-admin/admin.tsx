// An ordinary admin, made of react-admin's stock components with their default behaviours.

import jsonServerProvider from "ra-data-json-server";
import {
  Admin,
  BooleanField,
  BooleanInput,
  Create,
  Datagrid,
  DateField,
  Edit,
  email,
  List,
  NumberField,
  ReferenceField,
  ReferenceInput,
  Resource,
  required,
  SearchInput,
  Show,
  SimpleForm,
  SimpleShowLayout,
  TextField,
  TextInput,
} from "react-admin";
import { createRoot } from "react-dom/client";

const SEARCH = [<SearchInput key="q" source="q" alwaysOn />];
const DOLLARS = { style: "currency", currency: "USD" } as const;

const people = (
  <List filters={SEARCH}>
    <Datagrid>
      <TextField source="name" />
      <TextField source="email" />
      <ReferenceField source="company_id" reference="companies" />
      <TextField source="phone" />
      <BooleanField source="newsletter" />
    </Datagrid>
  </List>
);

const person = (
  <SimpleForm>
    <TextInput source="name" validate={required()} />
    <TextInput source="email" validate={[required(), email()]} />
    <ReferenceInput source="company_id" reference="companies" />
    <TextInput source="phone" />
    <BooleanInput source="newsletter" />
  </SimpleForm>
);

const invoices = (
  <List filters={SEARCH}>
    <Datagrid>
      <TextField source="reference" />
      <ReferenceField source="company_id" reference="companies" />
      <DateField source="issued" />
      <BooleanField source="paid" />
    </Datagrid>
  </List>
);

const invoice = (
  <Show>
    <SimpleShowLayout>
      <TextField source="reference" />
      <ReferenceField source="company_id" reference="companies" />
      <DateField source="issued" />
      <NumberField source="total" options={DOLLARS} />
      <BooleanField source="paid" />
    </SimpleShowLayout>
  </Show>
);

const companies = (
  <List filters={SEARCH}>
    <Datagrid>
      <TextField source="name" />
    </Datagrid>
  </List>
);

createRoot(document.getElementById("root") as HTMLElement).render(
  <Admin dataProvider={jsonServerProvider("/api")} disableTelemetry>
    <Resource
      name="customers"
      list={people}
      edit={<Edit>{person}</Edit>}
      create={<Create>{person}</Create>}
    />
    <Resource name="leads" list={people} edit={<Edit>{person}</Edit>} create={<Create>{person}</Create>} />
    <Resource name="invoices" list={invoices} show={invoice} recordRepresentation="reference" />
    <Resource name="companies" list={companies} />
  </Admin>,
);
