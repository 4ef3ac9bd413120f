import { SHAPES_2025_03_26 } from './2025-03-26.js';
import { choose, mapOf, oneOf, tagged } from './rules.js';
import { revise, type Table } from './shape.js';

export const SHAPES_2025_06_18: Table = revise(SHAPES_2025_03_26, {
  Named: { 'title?': 'string' },
  Entry: { '_meta?': 'map' },
  Block: { '_meta?': 'map' },
  ResourceContents: { '_meta?': 'map' },
  Annotations: { 'lastModified?': 'string' },
  ContentTypes: { resource_link: 'Resource' },
  Tool: { 'outputSchema?': 'ObjectSchema' },
  ToolResult: { 'structuredContent?': 'map' },

  Field: { 'title?': 'string', 'description?': 'string' },
  StringField: {
    '...': 'Field',
    'minLength?': 'integer',
    'maxLength?': 'integer',
    'format?': oneOf('email', 'uri', 'date', 'date-time'),
  },
  EnumField: { '...': 'Field', enum: 'strings', 'enumNames?': 'strings' },
  NumberField: { '...': 'Field', 'minimum?': 'number', 'maximum?': 'number' },
  FieldTypes: {
    string: choose((field) => ('enum' in field ? 'EnumField' : 'StringField')),
    number: 'NumberField',
    integer: 'NumberField',
    boolean: { '...': 'Field', 'default?': 'boolean' },
  },
  FormSchema: {
    type: oneOf('object'),
    properties: mapOf(tagged('type', 'FieldTypes')),
    'required?': 'strings',
  },
  Form: { message: 'string', requestedSchema: 'FormSchema' },
  'request elicitation/create': { params: 'Form' },
});
