openapi: 3.0.3
info: {title: Notes, version: "1"}
paths:
  /notes:
    get:
      operationId: listNotes
      summary: Lists the notes
      parameters:
        - {name: color, in: query, description: Only notes of this color., schema: {$ref: "#/components/schemas/Color"}}
        - {name: limit, in: query, description: The most to return., schema: {type: integer}}
      responses:
        "200":
          description: The notes.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Note"}}}}
    post:
      operationId: createNote
      summary: Writes a note
      requestBody: {$ref: "#/components/requestBodies/Draft"}
      responses:
        "200": {$ref: "#/components/responses/Note"}
  /notes/{noteId}:
    parameters:
      - {$ref: "#/components/parameters/NoteId"}
    get:
      operationId: getNote
      summary: Reads a note
      responses:
        "200": {$ref: "#/components/responses/Note"}
    put:
      operationId: replaceNote
      summary: Rewrites a note
      requestBody: {$ref: "#/components/requestBodies/Draft"}
      responses:
        "200": {$ref: "#/components/responses/Note"}
    delete:
      operationId: deleteNote
      summary: Deletes a note
      responses:
        "204": {description: It is gone.}
  /notes/{noteId}/pin:
    parameters:
      - {$ref: "#/components/parameters/NoteId"}
    post:
      operationId: pinNote
      summary: Pins a note
      responses:
        "200": {$ref: "#/components/responses/Note"}
components:
  parameters:
    NoteId: {name: noteId, in: path, required: true, schema: {type: integer}}
  requestBodies:
    Draft:
      required: true
      content: {application/json: {schema: {$ref: "#/components/schemas/Draft"}}}
  responses:
    Note:
      description: The note.
      content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}
  schemas:
    Color: {type: string, enum: [yellow, blue]}
    Draft:
      type: object
      required: [text]
      properties:
        text: {type: string}
        color: {$ref: "#/components/schemas/Color"}
    Note:
      type: object
      required: [id, text, pinned]
      properties:
        id: {type: integer}
        text: {type: string}
        color: {$ref: "#/components/schemas/Color"}
        pinned: {type: boolean}
