-- name: AddBook :one
-- AddBook puts a book in the catalogue.
INSERT INTO books (title, author, year) VALUES (?, ?, ?) RETURNING *;

-- name: GetBook :one
-- GetBook returns one book.
SELECT * FROM books WHERE id = ?;

-- name: ListBooks :many
-- ListBooks returns a page of the catalogue, by title.
SELECT * FROM books ORDER BY title LIMIT ? OFFSET ?;

-- name: BooksByAuthors :many
-- BooksByAuthors returns the titles that any of the authors wrote.
SELECT title FROM books WHERE author IN (sqlc.slice(authors)) ORDER BY title;

-- name: CountBooks :one
-- CountBooks returns the size of the catalogue.
SELECT count(*) FROM books;

-- name: SetBorrower :execrows
-- SetBorrower lends a book or, with no borrower, takes it back. It returns how many books changed.
UPDATE books SET borrower = ? WHERE id = ?;

-- name: RemoveBook :exec
-- RemoveBook takes a book out of the catalogue.
DELETE FROM books WHERE id = ?;
