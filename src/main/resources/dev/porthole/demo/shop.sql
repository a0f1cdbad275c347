-- Every value comes from integer arithmetic, so the shop is the same on every machine.

CREATE TABLE customers ( -- The cafés and offices that buy from the shop.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT UNIQUE,
  country TEXT NOT NULL,
  joined_on TEXT NOT NULL -- YYYY-MM-DD
);

CREATE TABLE products ( -- What the shop sells.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  category TEXT NOT NULL,
  price REAL NOT NULL CHECK (price > 0) -- today's, in euros
);

CREATE TABLE orders ( -- One row per checkout.
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  status TEXT NOT NULL DEFAULT 'pending' CHECK (status IN ('pending', 'shipped', 'delivered', 'cancelled')),
  ordered_on TEXT NOT NULL, -- YYYY-MM-DD
  shipped_on TEXT -- NULL until it ships
);

CREATE TABLE order_items ( -- One row per product in an order.
  id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES orders (id) ON DELETE CASCADE,
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL CHECK (quantity > 0),
  unit_price REAL NOT NULL -- as charged, in euros
);

CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE INDEX items_by_order ON order_items (order_id);
CREATE INDEX items_by_product ON order_items (product_id);

CREATE VIEW monthly_revenue AS -- Orders and revenue by month, without cancelled orders.
SELECT substr(o.ordered_on, 1, 7) AS month,
       count(DISTINCT o.id) AS orders,
       round(sum(i.quantity * i.unit_price), 2) AS revenue
FROM orders o JOIN order_items i ON i.order_id = o.id
WHERE o.status <> 'cancelled'
GROUP BY month;

WITH first(n, word) AS (VALUES (0, 'Amber'), (1, 'Birch'), (2, 'Canal'), (3, 'Dune'), (4, 'Ember'),
                               (5, 'Fjord'), (6, 'Granite'), (7, 'Harbour')),
     second(n, word) AS (VALUES (0, 'Bakery'), (1, 'Bistro'), (2, 'Books'), (3, 'Hotel'), (4, 'Studio')),
     countries(n, country) AS (VALUES (0, 'Germany'), (1, 'France'), (2, 'Spain'), (3, 'Germany'),
                                      (4, 'Netherlands'), (5, 'Italy'), (6, 'Sweden')),
     named(id, name) AS (SELECT second.n * 8 + first.n + 1, first.word || ' ' || second.word FROM first, second)
INSERT INTO customers
SELECT id, name,
       CASE WHEN id % 9 <> 0 THEN lower(replace(name, ' ', '.')) || '@example.com' END,
       country, date('2024-01-08', '+' || (id * 8 + id % 5) || ' days')
FROM named JOIN countries ON countries.n = id * 5 % 11 % 7
ORDER BY id;

INSERT INTO products (name, category, price) VALUES
  ('Espresso beans, 1 kg', 'Coffee', 24.9), ('Filter roast, 500 g', 'Coffee', 13.5),
  ('Decaf blend, 500 g', 'Coffee', 14.75), ('Cold brew pack', 'Coffee', 18),
  ('Sencha, 250 g', 'Tea', 16.4), ('Earl Grey, 250 g', 'Tea', 9.95), ('Rooibos, 250 g', 'Tea', 8.6),
  ('Hand grinder', 'Equipment', 79), ('Gooseneck kettle', 'Equipment', 64.5),
  ('French press', 'Equipment', 32), ('Coffee scale', 'Equipment', 45.25),
  ('Paper filters', 'Supplies', 4.8), ('Descaler', 'Supplies', 7.3),
  ('Stoneware mug', 'Tableware', 12), ('Glass carafe', 'Tableware', 21.5);

WITH RECURSIVE numbers(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM numbers WHERE id < 200),
     placed(id, day, status) AS (
       SELECT id, date('2025-01-02', '+' || (id * (1400 - id) / 665) || ' days'),
              CASE WHEN id % 13 = 5 THEN 'cancelled' WHEN id > 192 THEN 'pending'
                   WHEN id > 178 THEN 'shipped' ELSE 'delivered' END
       FROM numbers)
INSERT INTO orders
SELECT id, id * id * id % 211 % 35 + 1, status, day,
       CASE WHEN status IN ('shipped', 'delivered') THEN date(day, '+' || (id % 4 + 1) || ' days') END
FROM placed;

WITH lines(n) AS (VALUES (0), (1), (2), (3)),
     chosen(order_id, n) AS (
       SELECT id, n FROM orders, lines ORDER BY n > 0, (id * 37 + n * 101) * (id + n) % 499, id, n LIMIT 508)
INSERT INTO order_items (order_id, product_id, quantity, unit_price)
SELECT order_id, p.id, (order_id * 7 + n * 3) % 11 % CASE WHEN p.price > 30 THEN 2 ELSE 6 END + 1, p.price
FROM chosen JOIN products p ON p.id = (order_id * order_id % 97 + n * 4) % 15 + 1
ORDER BY order_id, n;
